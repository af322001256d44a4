package dev.querytab.alerting.delivery;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.querytab.alerting.detect.Alert;
import dev.querytab.alerting.detect.AlertEvaluator;
import dev.querytab.alerting.detect.Budgets;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.config.AlertSettings;
import dev.querytab.config.EmailSettings;
import dev.querytab.config.Settings;
import dev.querytab.ingest.collect.CollectionProblem;
import dev.querytab.ingest.collect.SourceView;
import dev.querytab.ingest.collect.ViewStatus;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import dev.querytab.model.time.Period;
import dev.querytab.store.Sql;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * Raises, once each, the alerts and reports that are due, and puts their messages in the outbox.
 */
public final class AlertDispatcher {
  private static final String WATCHING_SINCE = "watching-since";
  private static final String CHECKED_UNTIL = "checked-until";

  /** Jobs can be slow to show up, so each check looks this far behind the last. */
  private static final Duration LATE_MARGIN = Duration.ofHours(3);

  /** After an outage, what is older than this is history. */
  private static final Duration OLDEST_NEWS = Duration.ofDays(7);

  private static final Duration FAILING_TOO_LONG = Duration.ofHours(1);

  /** Longer than any budget's term. */
  private static final Duration REMEMBERED = Duration.ofDays(45);

  private final CostData costData;

  public AlertDispatcher(CostData costData) {
    this.costData = costData;
  }

  public AlertDispatcher(CostData costData, Clock clock) {
    this(CostData.onDemand(costData.store(), costData.settings(), clock));
  }

  /** The first check only starts the watch: what a backfill brings is history, not news. */
  public void check() {
    ReentrantLock raising = costData.store().raising();
    raising.lock();
    try {
      costData.store().write(costData.read(AlertDispatcher::decide));
    } finally {
      raising.unlock();
    }
  }

  /** Sends a test to every channel and every recipient of a report, and tells how each went. */
  public List<AlertLog.Delivery> test() throws InterruptedException {
    Instant now = costData.clock().instant();
    Settings settings = costData.settings();
    List<AlertSettings.Channel> channels = new ArrayList<>(settings.alerts().channels());
    settings
        .email()
        .audiences()
        .forEach(
            audience ->
                channels.add(
                    new AlertSettings.Channel(audience.name(), null, audience.to(), List.of())));
    Alert test =
        Alert.plain(
            now,
            Alert.Kind.TEST,
            "test|" + now,
            "This is a test from Querytab. Its messages will arrive here.",
            List.of(),
            null,
            "/alerts");
    List<AlertLog.Message> messages = new AlertRouter(settings).messages(test, channels);
    if (messages.isEmpty()) {
      throw new InputException(
          "There is nowhere to send a test. Set alerts.slack-webhook, alerts.email or report.to");
    }
    List<String> id = new ArrayList<>();
    costData.store().write(handle -> id.add(AlertLog.record(handle, test, messages, now)));
    new Outbox(costData).deliverAll();
    return requireNonNull(
        costData.store().read(handle -> AlertLog.deliveries(handle, id)).get(id.get(0)));
  }

  private static Consumer<Handle> decide(ReadSession session) {
    Instant now = session.now();
    AlertRouter routes = new AlertRouter(session.settings());
    Instant since = time(session, WATCHING_SINCE).orElse(now);
    Instant checked = time(session, CHECKED_UNTIL).orElse(now);
    List<AlertLog.Entry> raised =
        AlertLog.since(session.handle(), now.minus(REMEMBERED), Integer.MAX_VALUE);
    Set<String> said =
        raised.stream().flatMap(entry -> entry.keys().stream()).collect(Collectors.toSet());
    List<ViewStatus> sources =
        ViewStatus.all(session.handle()).stream()
            .filter(status -> status.view() == SourceView.JOBS)
            .toList();
    List<ViewStatus> failing = sources.stream().filter(ViewStatus::failed).toList();
    // Collections may be further apart than checks, as when cron runs them through a server.
    Instant collected =
        sources.stream()
            .map(ViewStatus::succeededAt)
            .filter(Objects::nonNull)
            .max(Comparator.naturalOrder())
            .orElse(now);
    // From the end of the quarter in which the watch began, since the backfill filled that one too.
    Instant after =
        Collections.max(
            List.of(
                since.plus(Period.QUARTER), checked.minus(LATE_MARGIN), now.minus(OLDEST_NEWS)));
    List<Alert> found =
        !since.isBefore(now)
            ? List.of()
            : new AlertEvaluator(session)
                .between(Collections.min(List.of(after, now)), now, Budgets.all(session), true);
    List<Alert> news =
        Stream.concat(
                found.stream().filter(alert -> alert.at().isAfter(after)),
                outages(failing, since, now, session.settings().formats()))
            .filter(
                alert ->
                    !said.contains(alert.keys().get(0))
                        && raised.stream()
                            .noneMatch(
                                entry ->
                                    AlertEvaluator.repeats(alert, entry.subject(), entry.at())))
            .toList();
    Map<Alert, List<AlertLog.Message>> messages = new LinkedHashMap<>();
    Alert.join(Lists.transform(news, routes::addressed)).stream()
        .map(alert -> AlertHints.add(alert, session))
        .forEach(alert -> messages.put(alert, routes.messages(alert)));
    reports(session, since, failing.isEmpty() ? collected : now, said, messages);
    return handle -> {
      messages.forEach((alert, written) -> AlertLog.record(handle, alert, written, now));
      setTime(handle, WATCHING_SINCE, since);
      // While a source is failing, its jobs are still to come, and will be news when they do.
      setTime(handle, CHECKED_UNTIL, failing.isEmpty() ? collected : checked);
    };
  }

  /** One alert a day for each kind of problem, however many sources have it. */
  private static Stream<Alert> outages(
      List<ViewStatus> failing, Instant since, Instant now, Formats formats) {
    return failing.stream()
        .filter(
            status ->
                !requireNonNullElse(status.succeededAt(), since)
                    .plus(FAILING_TOO_LONG)
                    .isAfter(now))
        .collect(
            Collectors.groupingBy(
                status -> requireNonNull(status.problem()).kind(),
                TreeMap::new,
                Collectors.toList()))
        .entrySet()
        .stream()
        .map(
            alike -> {
              ViewStatus first = alike.getValue().get(0);
              CollectionProblem problem = requireNonNull(first.problem());
              Instant began = requireNonNullElse(first.succeededAt(), since);
              String headline =
                  "No jobs have been collected from "
                      + Formats.some(alike.getValue().stream().map(ViewStatus::source).toList())
                      + " since "
                      + formats.time(began)
                      + ", so there can be no alerts about them.";
              String key =
                  "collection|"
                      + alike.getKey()
                      + "|"
                      + began
                      + "|"
                      + Duration.between(began, now).toDays();
              return Alert.plain(
                  now,
                  Alert.Kind.COLLECTION,
                  key,
                  headline,
                  List.of(problem.summary()),
                  problem.fix(),
                  "/status");
            });
  }

  /**
   * Only the latest that had fallen due when jobs were last collected, however many were missed.
   */
  private static void reports(
      ReadSession session,
      Instant since,
      Instant now,
      Set<String> said,
      Map<Alert, List<AlertLog.Message>> messages) {
    Settings settings = session.settings();
    EmailSettings email = settings.email();
    LocalDate day = email.lastDayUpTo(LocalDate.ofInstant(now, settings.zone()));
    if (day.atTime(email.time()).atZone(settings.zone()).toInstant().isAfter(now)) {
      day = day.minusWeeks(1);
    }
    if (day.atTime(email.time()).atZone(settings.zone()).toInstant().isBefore(since)) {
      return;
    }
    for (EmailSettings.Audience audience : email.audiences()) {
      String key = "report|" + audience.name() + "|" + day;
      if (!audience.to().isEmpty() && !said.contains(key)) {
        Email letter = WeeklyReport.of(session, audience, day.minusDays(1));
        messages.put(
            Alert.plain(now, Alert.Kind.REPORT, key, letter.subject(), List.of(), null, "/alerts"),
            audience.to().stream().map(to -> Outbox.email(to, letter)).toList());
      }
    }
  }

  private static Optional<Instant> time(ReadSession session, String name) {
    return session
        .query("alerting/delivery/get-time")
        .bind("name", name)
        .mapTo(long.class)
        .findOne()
        .map(Sql::instant);
  }

  private static void setTime(Handle handle, String name, Instant time) {
    handle
        .createUpdate(Sql.file("alerting/delivery/set-time"))
        .bind("name", name)
        .bind("micros", Sql.micros(time))
        .execute();
  }
}
