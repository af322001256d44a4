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

/** Chooses the channels of an alert, and writes its Slack and email messages. */
record AlertRouter(AlertSettings settings, String url) {
  AlertRouter(Settings settings) {
    this(settings.alerts(), settings.url());
  }

  /** The channels of the alert's budget and team; if it has neither, the default channel. */
  private List<AlertSettings.Channel> channels(Alert alert) {
    List<AlertSettings.Channel> own =
        settings.channels().stream()
            .filter(
                channel ->
                    alert.channels().contains(channel.name())
                        || !Collections.disjoint(channel.teams(), alert.teams()))
            .toList();
    // Without a default channel, a collection failure goes to every channel, since it stops all
    // other alerts.
    return !own.isEmpty()
        ? own
        : settings
            .channel(AlertSettings.DEFAULT_CHANNEL)
            .map(List::of)
            .orElse(alert.kind() == Alert.Kind.COLLECTION ? settings.channels() : List.of());
  }

  /** The alert with its channels resolved, so that joining it to another alert loses none. */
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
            .map(to -> AlertLog.Message.email(to, Email.of(alert, url)));
    return Stream.concat(slack, email).toList();
  }
}
