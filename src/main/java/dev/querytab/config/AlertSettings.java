package dev.querytab.config;

import dev.querytab.model.filter.Budget;
import dev.querytab.model.input.InputException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The budgets, the least costs that raise an alert, and the channels that alerts go to.
 *
 * @param minCost no job or day is unusual below this
 * @param minMonthlyCost no recurring query is worth an alert below this
 * @param url the dashboard's, if the user has set it
 */
public record AlertSettings(
    List<Budget> budgets,
    List<Channel> channels,
    double minCost,
    double minMonthlyCost,
    @Nullable String url) {
  public static final String DEFAULT_CHANNEL = "default";

  /** A Slack webhook, email addresses or both, which get the alerts about these teams' jobs. */
  public record Channel(
      String name, @Nullable Secret slackWebhook, List<String> email, List<String> teams) {}

  static AlertSettings read(ConfigSection root, @Nullable String url, BigDecimal perUsd) {
    ConfigSection alerts = root.section("alerts");
    List<Channel> channels = new ArrayList<>();
    Channel defaultChannel = channel(alerts, DEFAULT_CHANNEL, List.of());
    if (defaultChannel.slackWebhook() != null || !defaultChannel.email().isEmpty()) {
      channels.add(defaultChannel);
    }
    for (ConfigSection section : alerts.sections("channels", "name")) {
      Channel channel =
          channel(
              section,
              section.required("name", ValueParsers::text),
              section.values("teams", ValueParsers::text));
      if (channel.slackWebhook() == null && channel.email().isEmpty()) {
        throw section.invalid("slack-webhook", "a channel needs a slack-webhook or an email");
      }
      if (channels.stream().anyMatch(other -> other.name().equals(channel.name()))) {
        throw section.invalid("name", "another channel is called " + channel.name());
      }
      channels.add(channel);
    }
    List<Budget> budgets = new ArrayList<>();
    for (ConfigSection section : root.sections("budgets", "name")) {
      Budget budget =
          BudgetSettings.read(
              section, name -> channels.stream().anyMatch(channel -> channel.name().equals(name)));
      if (budgets.stream().anyMatch(other -> other.name().equals(budget.name()))) {
        throw section.invalid("name", "another budget is called " + budget.name());
      }
      budgets.add(budget);
    }
    return new AlertSettings(
        budgets,
        channels,
        minimum(alerts, "min-cost", 5, perUsd),
        minimum(alerts, "min-monthly-cost", 25, perUsd),
        url);
  }

  public Optional<Channel> channel(String name) {
    return channels.stream().filter(channel -> channel.name().equals(name)).findFirst();
  }

  private static double minimum(ConfigSection alerts, String key, int dollars, BigDecimal perUsd) {
    return alerts
        .value(key, ValueParsers.decimal("0", "1000000000"))
        .map(BigDecimal::doubleValue)
        .orElse(dollars * perUsd.doubleValue());
  }

  private static Channel channel(ConfigSection section, String name, List<String> teams) {
    return new Channel(
        name,
        section.value("slack-webhook", AlertSettings::webhook).orElse(null),
        section.values("email", ValueParsers::address),
        teams);
  }

  private static Secret webhook(String text) {
    if (!text.strip()
        .matches(
            "(https://[A-Za-z0-9.-]+|http://(127\\.0\\.0\\.1|localhost))(:\\d{1,5})?/[\\w/.~-]*")) {
      throw new InputException("is not an https address like those of Slack's incoming webhooks");
    }
    return new Secret(text.strip());
  }
}
