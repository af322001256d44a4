package dev.querytab.alerting.delivery;

import static java.util.Objects.requireNonNull;

import dev.querytab.alerting.delivery.AlertLog.Medium;
import dev.querytab.alerting.delivery.AlertLog.State;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.config.AlertSettings;
import dev.querytab.config.EmailSettings;
import dev.querytab.config.Secret;
import dev.querytab.config.Settings;
import dev.querytab.model.format.Json;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Delivers the messages that wait in the store. One is marked sent only after it has been accepted.
 */
public final class Outbox {
  private record Waiting(String id, AlertLog.Message message, int attempts, Instant queuedAt) {}

  private record Tried(Waiting waiting, DeliveryAttempt attempt) {}

  private static final Duration FIRST_DELAY = Duration.ofSeconds(30);
  private static final Duration LONGEST_DELAY = Duration.ofHours(1);

  /**
   * Counted in tries as well as time, so that a server that was down does not give up at its first.
   */
  private static final Duration PATIENCE = Duration.ofDays(3);

  private static final Duration SLACK_PAUSE = Duration.ofMillis(1100);
  private static final int MIN_ATTEMPTS = 10;

  private final CostData costData;
  private final Store store;
  private final Clock clock;
  private final SlackSender slack = new SlackSender();

  /**
   * While the store takes no writes, a message that was accepted would otherwise go out again and
   * again.
   */
  private @Nullable Tried unrecorded;

  public Outbox(CostData costData) {
    this.costData = costData;
    this.store = costData.store();
    this.clock = costData.clock();
  }

  public Outbox(Store store, Settings settings, Clock clock) {
    this(CostData.onDemand(store, settings, clock));
  }

  static AlertLog.Message email(String to, Email letter) {
    return new AlertLog.Message(Medium.EMAIL, to, Json.compact(letter.render()));
  }

  /** The HTML of an alert's or report's email, as it was sent. */
  public static Optional<String> emailOf(Handle handle, String alertId) {
    return handle
        .createQuery(Sql.file("alerting/delivery/email"))
        .bind("id", alertId)
        .mapTo(String.class)
        .findOne()
        .map(payload -> Json.read(payload, Email.Rendered.class).html());
  }

  /** Tries one due message for each recipient. Slack takes one a second. */
  public void deliverNext() throws InterruptedException {
    ReentrantLock sending = store.sending();
    sending.lockInterruptibly();
    try {
      recordLast();
      Settings settings = costData.settings();
      // Waiting for a hung mail server once for each recipient would hold up Slack.
      boolean hung = false;
      for (Waiting waiting : due()) {
        DeliveryAttempt attempt =
            hung && waiting.message().medium() == Medium.EMAIL
                ? MailSender.NO_ANSWER
                : attempt(waiting.message(), settings);
        hung |= attempt.equals(MailSender.NO_ANSWER);
        unrecorded = new Tried(waiting, attempt);
        recordLast();
      }

    } finally {
      sending.unlock();
    }
  }

  /** For a command, which then stops. What cannot be delivered now waits for the next. */
  public void deliverAll() throws InterruptedException {
    deliverNext();
    while (!due().isEmpty()) {
      Thread.sleep(SLACK_PAUSE.toMillis());
      deliverNext();
    }
  }

  private List<Waiting> due() {
    return store.read(
        handle ->
            handle
                .createQuery(Sql.file("alerting/delivery/due"))
                .bind("now", clock.instant())
                .map(
                    (row, context) ->
                        new Waiting(
                            row.getString("id"),
                            new AlertLog.Message(
                                Medium.valueOf(row.getString("medium")),
                                row.getString("recipient"),
                                row.getString("payload")),
                            row.getInt("attempts"),
                            Sql.instant(row.getLong("queued_us"))))
                .list());
  }

  private DeliveryAttempt attempt(AlertLog.Message message, Settings settings)
      throws InterruptedException {
    if (message.medium() == Medium.SLACK) {
      Secret webhook =
          settings
              .alerts()
              .channel(message.recipient())
              .map(AlertSettings.Channel::slackWebhook)
              .orElse(null);
      return webhook == null
          ? DeliveryAttempt.failed("The config has no webhook for this channel")
          : slack.send(webhook, message.payload());
    }
    EmailSettings.Smtp smtp = settings.email().smtp();
    return smtp == null
        ? DeliveryAttempt.failed("No mail server is configured; set smtp.host and smtp.from")
        : MailSender.send(
            smtp, message.recipient(), Json.read(message.payload(), Email.Rendered.class));
  }

  private void recordLast() {
    if (unrecorded != null) {
      record(unrecorded.waiting(), unrecorded.attempt());
      unrecorded = null;
    }
  }

  private void record(Waiting waiting, DeliveryAttempt attempt) {
    Instant now = clock.instant();
    boolean givenUp =
        waiting.attempts() >= MIN_ATTEMPTS && now.isAfter(waiting.queuedAt().plus(PATIENCE));
    State state =
        attempt.error() == null
            ? State.SENT
            : attempt.retryAfter() == null || givenUp ? State.FAILED : State.WAITING;
    Duration backoff =
        Collections.min(
            List.of(
                LONGEST_DELAY, FIRST_DELAY.multipliedBy(1L << Math.min(waiting.attempts(), 10))));
    Instant due =
        state == State.WAITING
            ? now.plus(Collections.max(List.of(backoff, requireNonNull(attempt.retryAfter()))))
            : now;
    store.write(
        handle ->
            handle
                .createUpdate(Sql.file("alerting/delivery/record-attempt"))
                .bind("id", waiting.id())
                .bind("state", state)
                .bind("due", due)
                .bind("error", attempt.error())
                .execute());
  }
}
