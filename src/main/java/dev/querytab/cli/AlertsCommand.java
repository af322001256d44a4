package dev.querytab.cli;

import dev.querytab.alert.Alert;
import dev.querytab.alert.AlertRules;
import dev.querytab.alert.Budgets;
import dev.querytab.alert.Mutes;
import dev.querytab.answers.Answer;
import dev.querytab.answers.Json;
import dev.querytab.answers.Table;
import dev.querytab.config.Settings;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.InputException;
import dev.querytab.ledger.Period;
import dev.querytab.send.AlertLog;
import dev.querytab.send.Watchman;
import dev.querytab.usage.Cube;
import dev.querytab.usage.Reading;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "alerts",
    description = "Replay, test or mute alerts.",
    subcommands = {AlertsCommand.Replay.class, AlertsCommand.Test.class, AlertsCommand.Mute.class})
final class AlertsCommand {
  @Command(
      name = "replay",
      description = "Show what would have been sent in a period. It sends nothing.")
  static final class Replay extends ReadingCommand {
    @Override
    Answer answer(Reading reading, Filter filter) {
      Settings settings = reading.settings();
      if (!filter.conditions().isEmpty() || !filter.period().zone().equals(settings.zone())) {
        throw new InputException(
            "Alerts are about all jobs, by the days of the config's zone, so replay takes neither --where nor another --zone");
      }
      List<Alert> alerts =
          new AlertRules(reading).replay(filter.period(), Budgets.all(reading), true);
      Table table =
          new Table.Of<Alert>()
              .add("at", "When", Table.Display.TIME, Alert::at)
              .add("kind", "Kind", Table.Display.TEXT, alert -> alert.kind().key())
              .add("subject", null, Table.Display.TEXT, Alert::subject)
              .add("headline", "Message", Table.Display.TEXT, Alert::headline)
              .add("text", null, Table.Display.TEXT, Alert::text)
              .from(alerts);
      return new Answer(
          Formats.count(alerts.size(), "alert")
              + " would have been sent, "
              + Formats.period(filter.period()),
          Json.object().set("rows", table.json()),
          table,
          List.of());
    }
  }

  @Command(
      name = "test",
      description = "Send a test to every channel, and to every recipient of a report.")
  static final class Test extends Subcommand {
    @Override
    public Integer call() {
      return querytab()
          .writing(
              querytab().settings(),
              books -> {
                List<AlertLog.Delivery> deliveries =
                    Interrupts.fail(() -> new Watchman(books, Clock.systemUTC()).test());
                deliveries.forEach(
                    delivery ->
                        querytab()
                            .invocation()
                            .out()
                            .println(
                                TextTable.printable(
                                    delivery.describe(books.settings().formats()), "")));
                return deliveries.stream()
                        .allMatch(delivery -> delivery.state() == AlertLog.State.SENT)
                    ? 0
                    : Querytab.FAILED;
              });
    }
  }

  @Command(name = "mute", description = "Raise no alerts about a known cause for a while.")
  static final class Mute extends Subcommand {
    @Parameters(
        paramLabel = "SUBJECT",
        description = "A fingerprint, an account, a project or a budget's name.")
    private String subject;

    @Option(
        names = "--days",
        paramLabel = "DAYS",
        description = "For how long (default: 7); 0 ends a mute.")
    private int days = 7;

    private boolean isKnown(Reading reading) {
      Cube cube =
          reading.cube(
              Filter.all(Period.endingOn(reading.newestDay(), 30, reading.settings().zone())),
              false);
      return Budgets.all(reading).stream()
              .anyMatch(budget -> budget.name().equalsIgnoreCase(subject))
          || Stream.of(Dimension.Kind.FINGERPRINT, Dimension.Kind.USER, Dimension.Kind.PROJECT)
              .anyMatch(
                  kind ->
                      cube.keys(kind.dimension()).codeOf(subject.toLowerCase(Locale.ROOT)) >= 0);
    }

    @Override
    public Integer call() {
      return querytab()
          .writing(
              querytab().settings(),
              books -> {
                Mutes.set(books.store(), subject, Instant.now(), days);
                querytab()
                    .invocation()
                    .say(
                        subject
                            + (days == 0
                                ? " is no longer muted."
                                : " is muted for " + Formats.count(days, "day") + ".")
                            + (books.read(this::isKnown)
                                ? ""
                                : " No budget has that name, nor any query, account or project of the last 30 days; check its spelling."));
                return 0;
              });
    }
  }
}
