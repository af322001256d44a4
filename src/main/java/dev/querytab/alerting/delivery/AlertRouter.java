package dev.querytab.alerting.delivery;

import dev.querytab.alerting.detect.Alert;
import dev.querytab.config.AlertSettings;
import dev.querytab.config.Secret;
import dev.querytab.config.Settings;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides where an alert goes, and writes its message for each place. */
record AlertRouter(AlertSettings settings, String url) {
  AlertRouter(Settings settings) {
    this(settings.alerts(), settings.url());
  }

  /** To its budget's channel and its team's; if it has neither, to the default one. */
  private List<AlertSettings.Channel> channels(Alert alert) {
    List<AlertSettings.Channel> own =
        settings.channels().stream()
            .filter(
                channel ->
                    alert.channels().contains(channel.name())
                        || !Collections.disjoint(channel.teams(), alert.teams()))
            .toList();
    // Without a default channel, failing collection is still told to everyone, since it silences
    // all.
    return !own.isEmpty()
        ? own
        : settings
            .channel(AlertSettings.DEFAULT_CHANNEL)
            .map(List::of)
            .orElse(alert.kind() == Alert.Kind.COLLECTION ? settings.channels() : List.of());
  }

  /** With its channels settled, so that joining it to another alert loses none. */
  Alert addressed(Alert alert) {
    return alert.to(
        channels(alert).stream().map(AlertSettings.Channel::name).collect(Collectors.toSet()));
  }

  List<AlertLog.Message> messages(Alert alert) {
    return messages(alert, channels(alert));
  }

  List<AlertLog.Message> messages(Alert alert, List<AlertSettings.Channel> channels) {
    Set<Secret> webhooks = new HashSet<>();
    Stream<AlertLog.Message> slack =
        channels.stream()
            .filter(
                channel -> channel.slackWebhook() != null && webhooks.add(channel.slackWebhook()))
            .map(
                channel ->
                    new AlertLog.Message(
                        AlertLog.Medium.SLACK, channel.name(), SlackMessage.json(alert, url)));
    Stream<AlertLog.Message> email =
        channels.stream()
            .flatMap(channel -> channel.email().stream())
            .distinct()
            .map(to -> Outbox.email(to, Email.of(alert, url)));
    return Stream.concat(slack, email).toList();
  }
}
