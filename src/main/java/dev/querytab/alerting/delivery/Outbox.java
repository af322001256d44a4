package dev.querytab.alerting.delivery;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.querytab.alerting.delivery.AlertLog.Medium;
import dev.querytab.alerting.delivery.AlertLog.State;
import dev.querytab.alerting.delivery.OutboxDao.Queued;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.config.AlertSettings.Channel;
import dev.querytab.config.EmailSettings;
import dev.querytab.config.Secret;
import dev.querytab.config.Settings;
import dev.querytab.model.format.Json;
import dev.querytab.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Delivers queued messages, with retries. A message is marked sent only once it is accepted. */
public final class Outbox {
  private record Tried(Queued message, DeliveryAttempt attempt) {}

  private static final Duration FIRST_DELAY = Duration.ofSeconds(30);
  private static final Duration LONGEST_DELAY = Duration.ofHours(1);

  /** Giving up also takes {@link #MIN_ATTEMPTS}, so that our own downtime loses no message. */
  private static final Duration GIVE_UP_AFTER = Duration.ofDays(3);

  private static final Duration SLACK_PAUSE = Duration.ofMillis(1100);
  private static final int MIN_ATTEMPTS = 10;

  private final CostData costData;
  private final Store store;
  private final SlackSender slack = new SlackSender();

  /**
   * An attempt that the store failed to record. It is recorded before anything else is sent, or an
   * accepted message would go out again and again.
   */
  private @Nullable Tried unrecorded;

  public Outbox(CostData costData) {
    this.costData = costData;
    this.store = costData.store();
  }

  /** The HTML of an alert's or report's email, as it was sent. */
  public static Optional<String> emailOf(Handle handle, String alertId) {
    return handle
        .attach(OutboxDao.class)
        .emailPayload(alertId)
        .map(payload -> Json.read(payload, Email.Rendered.class).html());
  }

  /** Tries one due message for each recipient, since Slack allows a webhook one a second. */
  public void deliverNext() throws InterruptedException {
    ReentrantLock sending = store.sending();
    sending.lockInterruptibly();
    try {
      recordLast();
      Settings settings = costData.settings();
      // Waiting for a hung mail server once for each recipient would hold up Slack.
      boolean mailServerHung = false;
      for (Queued message : due()) {
        DeliveryAttempt attempt =
            mailServerHung && message.medium() == Medium.EMAIL
                ? MailSender.NO_ANSWER
                : attempt(message, settings);
        mailServerHung |= attempt.equals(MailSender.NO_ANSWER);
        unrecorded = new Tried(message, attempt);
        recordLast();
      }
    } finally {
      sending.unlock();
    }
  }

  /** Tries every due message, for a command that is about to exit. Failed ones stay queued. */
  public void deliverAll() throws InterruptedException {
    deliverNext();
    while (!due().isEmpty()) {
      Thread.sleep(SLACK_PAUSE.toMillis());
      deliverNext();
    }
  }

  private List<Queued> due() {
    return store.read(handle -> handle.attach(OutboxDao.class).due(costData.clock().instant()));
  }

  private DeliveryAttempt attempt(Queued message, Settings settings) throws InterruptedException {
    if (message.medium() == Medium.SLACK) {
      Optional<Channel> channel = settings.alerts().channel(message.recipient());
      Secret webhook = channel.map(Channel::slackWebhook).orElse(null);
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
    if (unrecorded == null) {
      return;
    }
    Queued message = unrecorded.message();
    DeliveryAttempt attempt = unrecorded.attempt();
    Instant now = costData.clock().instant();
    boolean givenUp =
        message.attempts() >= MIN_ATTEMPTS && now.isAfter(message.queuedAt().plus(GIVE_UP_AFTER));
    State state =
        attempt.error() == null
            ? State.SENT
            : attempt.retryAfter() == null || givenUp ? State.FAILED : State.WAITING;
    Duration backoff =
        Comparators.min(
            LONGEST_DELAY, FIRST_DELAY.multipliedBy(1L << Math.min(message.attempts(), 10)));
    Instant due =
        state == State.WAITING
            ? now.plus(Comparators.max(backoff, requireNonNull(attempt.retryAfter())))
            : now;
    store.writeRecords(
        handle ->
            handle
                .attach(OutboxDao.class)
                .recordAttempt(message.id(), state, due, attempt.error()));
    unrecorded = null;
  }
}
