package dev.querytab.alerting.delivery;

import dev.querytab.alerting.detect.Alert;
import dev.querytab.model.format.Formats;
import dev.querytab.model.format.Json;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** What has been raised, and how its delivery stands. */
public final class AlertLog {
  /** How a message travels. */
  public enum Medium {
    SLACK,
    EMAIL
  }

  /** How far a message has come. */
  public enum State {
    WAITING,
    SENT,
    FAILED
  }

  /** The recipient is a channel's name for Slack, and an address for email. */
  record Message(Medium medium, String recipient, String payload) {}

  /**
   * One message's fate.
   *
   * @param at when it was sent or given up, or will next be tried
   */
  public record Delivery(
      Medium medium, String recipient, State state, Instant at, @Nullable String error) {
    public String describe(Formats formats) {
      String to = medium == Medium.SLACK ? "Slack (" + recipient + ")" : recipient;
      return switch (state) {
        case SENT -> "Sent to " + to + ".";
        case FAILED -> "Not sent to " + to + ": " + error + ".";
        case WAITING ->
            "Waiting for "
                + to
                + (error == null ? "." : ": " + error + ". Next try: " + formats.time(at) + ".");
      };
    }
  }

  /** An alert as it was recorded. */
  public record Entry(
      String id,
      Instant at,
      Alert.Kind kind,
      String subject,
      List<String> keys,
      String text,
      String path) {}

  private AlertLog() {}

  /** For the demo's past, which is shown and goes nowhere. */
  public static void recordUnsent(Store store, List<Alert> alerts) {
    store.write(handle -> alerts.forEach(alert -> record(handle, alert, List.of(), alert.at())));
  }

  /** In one transaction, so that an alert is never on record without its messages. */
  static String record(Handle handle, Alert alert, List<Message> messages, Instant now) {
    String id = UUID.randomUUID().toString();
    handle
        .createUpdate(Sql.file("alerting/delivery/add"))
        .bind("id", id)
        .bind("at", alert.at().isAfter(now) ? now : alert.at())
        .bind("kind", alert.kind())
        .bind("subject", alert.subject())
        .bind("keys", Json.compact(alert.keys()))
        .bind("text", alert.text())
        .bind("path", alert.path())
        .execute();
    for (Message message : messages) {
      handle
          .createUpdate(Sql.file("alerting/delivery/queue"))
          .bind("id", UUID.randomUUID().toString())
          .bind("alertId", id)
          .bind("medium", message.medium())
          .bind("recipient", message.recipient())
          .bind("payload", message.payload())
          .bind("now", now)
          .execute();
    }
    return id;
  }

  /** Newest first. */
  public static List<Entry> since(Handle handle, Instant since, int limit) {
    return handle
        .createQuery(Sql.file("alerting/delivery/recent"))
        .bind("since", since)
        .bind("rows", limit)
        .map(
            (row, context) ->
                new Entry(
                    row.getString("id"),
                    Sql.instant(row.getLong("raised_us")),
                    Alert.Kind.valueOf(row.getString("kind")),
                    row.getString("subject"),
                    Sql.texts(row, "keys"),
                    row.getString("text"),
                    row.getString("path")))
        .list();
  }

  /** By the id of their alert. */
  public static Map<String, List<Delivery>> deliveries(Handle handle, List<String> alertIds) {
    return handle
        .createQuery(Sql.file("alerting/delivery/deliveries"))
        .bind("ids", String.join(" ", alertIds))
        .map(
            (row, context) ->
                Map.entry(
                    row.getString("alert_id"),
                    new Delivery(
                        Medium.valueOf(row.getString("medium")),
                        row.getString("recipient"),
                        State.valueOf(row.getString("state")),
                        Sql.instant(row.getLong("due_us")),
                        row.getString("error"))))
        .collect(
            Collectors.groupingBy(
                Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
  }
}
