package dev.querytab.app.pages;

import dev.querytab.alerting.delivery.AlertLog;
import dev.querytab.alerting.detect.Alert;
import dev.querytab.alerting.detect.Mutes;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.app.output.DataTable;
import dev.querytab.config.AlertSettings;
import dev.querytab.config.EmailSettings;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.format.Formats;
import java.time.Duration;
import java.time.Instant;
import java.time.format.TextStyle;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What has been raised and whether it arrived, with mutes, a test, and the weekly email. */
public final class AlertsPage {
  private static final int ROWS = 20;

  private AlertsPage() {}

  public static Page of(PageRequest request, Instant now) {
    ReadSession session = request.session();
    // At least the last month's, which the headline counts.
    Instant monthAgo = now.minus(Duration.ofDays(30));
    int ofMonth = AlertLog.since(session.handle(), monthAgo, Integer.MAX_VALUE).size();
    List<AlertLog.Entry> entries =
        AlertLog.since(
            session.handle(), Instant.EPOCH, Math.max(ofMonth, request.limit("history", ROWS)));
    Map<String, List<AlertLog.Delivery>> deliveries =
        AlertLog.deliveries(session.handle(), entries.stream().map(AlertLog.Entry::id).toList());
    boolean demo = StoreState.of(session).demo();
    Function<AlertLog.Entry, List<AlertLog.Delivery>> of =
        entry -> deliveries.getOrDefault(entry.id(), List.of());
    GridBuilder<AlertLog.Entry> history =
        new GridBuilder<>(entries)
            .text("headline", "Alert", entry -> entry.text().lines().findFirst().orElse(""))
            .style("advice")
            .href(
                entry -> entry.kind() == Alert.Kind.REPORT ? "/report/" + entry.id() : entry.path())
            .detail(entry -> entry.text().lines().skip(1).collect(Collectors.joining("\n")))
            .add("at", "When", DataTable.Display.TIME, AlertLog.Entry::at)
            .detail(entry -> entry.kind().title())
            .minor()
            .text(
                "delivery",
                "Delivery",
                entry ->
                    of.apply(entry).isEmpty()
                        ? (demo
                            ? "The demo sends nothing."
                            : "Not sent: there is no channel for it.")
                        : of.apply(entry).stream()
                            .map(delivery -> delivery.describe(request.formats()))
                            .collect(Collectors.joining(" ")))
            .style("delivery");
    long undelivered =
        deliveries.values().stream()
            .flatMap(List::stream)
            .filter(delivery -> delivery.error() != null)
            .count();
    long recent =
        entries.stream()
            .filter(
                entry ->
                    entry.kind().compareTo(Alert.Kind.REPORT) < 0 && entry.at().isAfter(monthAgo))
            .count();
    String headline =
        undelivered > 0
            ? Formats.count(undelivered, "message") + " could not be delivered."
            : Formats.count(recent, "alert") + " in the last 30 days.";
    List<Panel> panels =
        List.of(
            channels(request, demo),
            email(request),
            mutes(request, now, entries),
            new Panel("history", "History")
                .rows(
                    request,
                    history,
                    "Nothing has been raised yet. ./querytab alerts replay shows what would have been."));
    return Page.message("Alerts", headline, panels.toArray(Panel[]::new));
  }

  private static Panel channels(PageRequest request, boolean demo) {
    List<AlertSettings.Channel> channels = request.session().settings().alerts().channels();
    Panel panel = new Panel("channels", "Where alerts go").halfWidth();
    if (channels.isEmpty()) {
      panel.withRemedies(
          List.of(
              new Panel.Remedy(
                  demo ? "Nowhere, in the demo" : "Nowhere yet",
                  "Make an incoming webhook in Slack, and start Querytab with it.",
                  "export QUERYTAB_ALERTS_SLACK_WEBHOOK=https://hooks.slack.com/services/...")));
    }
    panel.withFacts(
        channels.stream()
            .map(
                channel ->
                    new Panel.Fact(
                        channel.name(),
                        Stream.concat(
                                    Stream.ofNullable(channel.slackWebhook())
                                        .map(secret -> "Slack"),
                                    channel.email().stream())
                                .collect(Collectors.joining(", "))
                            + (channel.teams().isEmpty()
                                ? ""
                                : "; for " + String.join(", ", channel.teams())),
                        null))
            .toList());
    panel.forms =
        demo
            ? List.of()
            : List.of(
                new Form("/alerts", List.of(), List.of(new Page.Field("test", "Send a test"))));
    return panel;
  }

  private static Panel email(PageRequest request) {
    EmailSettings email = request.session().settings().email();
    String when = email.day().getDisplayName(TextStyle.FULL, Locale.US) + "s at " + email.time();
    boolean anyone = email.audiences().stream().anyMatch(audience -> !audience.to().isEmpty());
    String state =
        email.smtp() == null
            ? "It is not being sent: no mail server is configured. Set smtp.host, smtp.from and report.to."
            : anyone ? "It goes out on " + when + "." : "It is not being sent: set report.to.";
    List<Page.Link> previews =
        email.audiences().stream()
            .map(
                audience ->
                    new Page.Link(
                        audience.name().isEmpty() ? "Preview it" : "Preview for " + audience.name(),
                        request.url().to("/report").where(audience.conditions())))
            .toList();
    return new Panel("email", "The weekly email").halfWidth().withIntro(state).withLinks(previews);
  }

  private static Panel mutes(PageRequest request, Instant now, List<AlertLog.Entry> entries) {
    List<Mutes.Mute> active =
        Mutes.read(request.session().handle()).all().stream()
            .filter(mute -> mute.until().isAfter(now))
            .toList();
    List<String> subjects =
        Stream.concat(
                active.stream().map(Mutes.Mute::subject),
                entries.stream()
                    .filter(entry -> entry.kind().compareTo(Alert.Kind.COLLECTION) < 0)
                    .map(AlertLog.Entry::subject))
            .distinct()
            .toList();
    Panel panel =
        new Panel("mutes", "Muted causes")
            .withFacts(
                active.stream()
                    .map(
                        mute ->
                            new Panel.Fact(
                                "Until " + request.formats().time(mute.until()),
                                name(request, mute.subject()),
                                null))
                    .toList());
    if (subjects.isEmpty()) {
      return panel.withIntro("Nothing is muted. The cause of any alert above can be.");
    }
    List<Form.Input> inputs =
        List.of(
            new Form.Input(
                "subject",
                "Cause",
                "",
                "",
                subjects.stream().map(subject -> choice(request, subject)).toList()),
            new Form.Input("days", "Days", "7", "", List.of("1", "7", "30", "90")));
    panel.forms =
        List.of(
            new Form(
                "/alerts",
                inputs,
                List.of(new Page.Field("mute", "Mute"), new Page.Field("unmute", "End its mute"))));
    return panel;
  }

  /** A query is offered by its name, with its fingerprint last for {@link #subject} to find. */
  private static String choice(PageRequest request, String subject) {
    String name = name(request, subject);
    return name.equals(subject) ? subject : name + " [" + subject + "]";
  }

  public static String subject(String choice) {
    return choice.replaceFirst("(?s)^.* \\[([0-9a-f]{16})\\]$", "$1");
  }

  private static String name(PageRequest request, String subject) {
    return subject.matches("[0-9a-f]{16}")
        ? request.spend().usage().name(Dimension.Kind.FINGERPRINT.dimension(), subject)
        : subject;
  }
}
