package dev.querytab.app.pages;

import static com.google.common.base.Strings.nullToEmpty;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import dev.querytab.alerting.delivery.AlertDispatcher;
import dev.querytab.alerting.delivery.AlertLog;
import dev.querytab.alerting.detect.Alert;
import dev.querytab.alerting.detect.Mutes;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.app.demo.Demo;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.config.AlertSettings;
import dev.querytab.config.EmailSettings;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.format.Formats;
import io.quarkus.qute.CheckedTemplate;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.time.Instant;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestForm;
import org.jspecify.annotations.Nullable;

/** The alerts raised and whether they arrived, with channels, mutes and the weekly email. */
@Path("/alerts")
public final class AlertsPage {
  /** The causes are those that can be muted, each with its name and its subject. */
  @CheckedTemplate(basePath = "pages")
  public record AlertsView(
      Header header,
      boolean demo,
      List<Fact> channels,
      WeeklyEmail email,
      List<Fact> mutes,
      List<Field> causes,
      Grid history)
      implements Page {}

  /** Whether and when the weekly email goes out, with a preview for each audience. */
  public record WeeklyEmail(
      boolean hasServer, boolean hasRecipients, String when, List<Page.Link> previews) {}

  private static final int ROWS = 20;

  private final PageRenderer renderer;
  private final CostData costData;

  AlertsPage(PageRenderer renderer, CostData costData) {
    this.renderer = renderer;
    this.costData = costData;
  }

  @GET
  @PageInfo(title = "Alerts", place = Place.ALERTS, position = 10, forms = true)
  public Response get() {
    return renderer.render(AlertsPage::of);
  }

  @POST
  @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
  public Response post(
      @RestForm @Nullable String action,
      @RestForm @Nullable String subject,
      @RestForm @Nullable String days)
      throws InterruptedException {
    if ("test".equals(action)) {
      Demo.refuseIfDemo(costData.store(), costData.settings().data());
      new AlertDispatcher(costData).test();
    } else {
      int length =
          "unmute".equals(action) ? 0 : requireNonNullElse(Ints.tryParse(nullToEmpty(days)), -1);
      Mutes.set(costData.store(), nullToEmpty(subject), costData.clock().instant(), length);
    }
    return renderer.redirectToPage();
  }

  static AlertsView of(PageRequest request) {
    ReadSession session = request.session();
    Instant now = session.now();
    // The history holds at least the last month's alerts, which the headline counts.
    Instant monthAgo = now.minus(Duration.ofDays(30));
    int ofMonth = AlertLog.since(session.handle(), monthAgo, Integer.MAX_VALUE).size();
    List<AlertLog.Entry> entries =
        AlertLog.since(
            session.handle(), Instant.EPOCH, Math.max(ofMonth, request.limit("history", ROWS)));
    Map<String, List<AlertLog.Delivery>> deliveries =
        AlertLog.deliveries(session.handle(), entries.stream().map(AlertLog.Entry::id).toList());
    GridBuilder<AlertLog.Entry> history =
        new GridBuilder<>(entries)
            .text("headline", "Alert", entry -> entry.text().lines().findFirst().orElse(""))
            .style("advice")
            .href(
                entry -> entry.kind() == Alert.Kind.REPORT ? "/report/" + entry.id() : entry.path())
            .detail(entry -> entry.text().lines().skip(1).collect(Collectors.joining("\n")))
            .add("at", "When", Display.TIME, AlertLog.Entry::at)
            .detail(entry -> entry.kind().title())
            .minor()
            .text(
                "delivery",
                "Delivery",
                entry -> delivery(request, deliveries.getOrDefault(entry.id(), List.of())))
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
    List<Mutes.Mute> mutes =
        Mutes.read(session.handle()).all().stream()
            .filter(mute -> mute.until().isAfter(now))
            .toList();
    Stream<String> raised =
        entries.stream()
            .filter(entry -> entry.kind().compareTo(Alert.Kind.COLLECTION) < 0)
            .map(AlertLog.Entry::subject);
    return new AlertsView(
        Page.Header.of(headline),
        StoreState.of(session).demo(),
        session.settings().alerts().channels().stream().map(AlertsPage::channel).toList(),
        email(request),
        mutes.stream().map(mute -> mute(request, mute)).toList(),
        Stream.concat(mutes.stream().map(Mutes.Mute::subject), raised)
            .distinct()
            .map(subject -> new Page.Field(name(request, subject), subject))
            .toList(),
        history.build(request, "history"));
  }

  private static String delivery(PageRequest request, List<AlertLog.Delivery> deliveries) {
    if (deliveries.isEmpty()) {
      return StoreState.of(request.session()).demo()
          ? "The demo sends nothing."
          : "Not sent: there is no channel for it.";
    }
    return deliveries.stream()
        .map(delivery -> delivery.describe(request.formats()))
        .collect(Collectors.joining(" "));
  }

  private static Page.Fact channel(AlertSettings.Channel channel) {
    List<String> targets = new ArrayList<>(channel.email());
    if (channel.slackWebhook() != null) {
      targets.add(0, "Slack");
    }
    String teams = channel.teams().isEmpty() ? "" : "; for " + String.join(", ", channel.teams());
    return new Page.Fact(channel.name(), String.join(", ", targets) + teams, null);
  }

  private static WeeklyEmail email(PageRequest request) {
    EmailSettings email = request.session().settings().email();
    String when = email.day().getDisplayName(TextStyle.FULL, Locale.US) + "s at " + email.time();
    boolean anyone = email.audiences().stream().anyMatch(audience -> !audience.to().isEmpty());
    List<Page.Link> previews = new ArrayList<>();
    for (var audience : email.audiences()) {
      String text = audience.name().isEmpty() ? "Preview it" : "Preview for " + audience.name();
      previews.add(new Page.Link(text, request.url().to("/report").where(audience.conditions())));
    }
    return new WeeklyEmail(email.smtp() != null, anyone, when, previews);
  }

  private static Page.Fact mute(PageRequest request, Mutes.Mute mute) {
    String until = "Until " + request.formats().time(mute.until());
    return new Page.Fact(until, name(request, mute.subject()), null);
  }

  /** A subject that is a fingerprint is shown by the name of its query. */
  private static String name(PageRequest request, String subject) {
    return subject.matches("[0-9a-f]{16}")
        ? request.session().names().of(Kind.FINGERPRINT.dimension(), subject)
        : subject;
  }
}
