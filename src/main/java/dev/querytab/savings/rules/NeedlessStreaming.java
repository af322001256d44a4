package dev.querytab.savings.rules;

import com.google.common.collect.Lists;
import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.storagecost.StreamingCosts;
import dev.querytab.model.catalog.StreamedDay;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.TableAccess;
import dev.querytab.savings.evidence.UnexaminedWork;
import dev.querytab.store.catalog.CatalogReader;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Paid streaming into a table that is read so seldom that a free load would do. */
final class NeedlessStreaming implements SavingsRule {
  private static final int MAX_READS_A_DAY = 24;
  private static final int MIN_DAYS = 7;
  private static final int TABLES_AT_ONCE = 1000;

  /** The days of the last month with any streaming, and the tables that it went into. */
  private record Month(
      @Nullable LocalDate first, @Nullable LocalDate last, long days, List<String> tables) {}

  @Override
  public String title() {
    return "Streaming where a free load would do";
  }

  @Override
  public void check(RuleContext context) {
    RuleInputs inputs = context.inputs();
    LocalDate today = LocalDate.ofInstant(inputs.end().minusSeconds(1), ZoneOffset.UTC);
    Month month =
        inputs
            .session()
            .query("savings/rules/streamed-month")
            .bind("today", today)
            .bind("days", RunRate.MONTH)
            .mapTo(Month.class)
            .one();
    boolean anyKnown = !inputs.tables().streamingKnown().isEmpty();
    if (month.days() == 0 && !anyKnown) {
      context.couldNotCheck("there is no STREAMING_TIMELINE or WRITE_API_TIMELINE data");
    }
    if (month.first() == null || month.last() == null || !context.seesReads(MIN_DAYS)) {
      return;
    }
    if (month.days() < RunRate.RECURRING_DAYS && !anyKnown) {
      context.couldNotCheck("it needs streaming totals from four days or more");
    }
    CatalogReader catalog = new CatalogReader(inputs.session().handle());
    Map<String, List<StreamedDay>> usual = new TreeMap<>();
    for (List<String> tables : Lists.partition(month.tables(), TABLES_AT_ONCE)) {
      List<StreamedDay> days =
          catalog.streamed(tables, month.first()).stream()
              .filter(day -> day.day().isBefore(today))
              .toList();
      usual.putAll(StreamingCosts.usualMonth(days, month.first(), month.last()));
    }
    StreamingCosts streaming =
        new StreamingCosts(
            inputs.pricing(), usual.values().stream().flatMap(List::stream).toList());
    inputs.access().expectReads(usual.keySet());
    inputs.unexamined().expect(usual.keySet());
    usual.forEach(
        (table, days) -> {
          UnexaminedWork.Use others = inputs.unexamined().of(table);
          double readsADay =
              (double) others.readRuns() / RunRate.MONTH
                  + inputs.access().reads(table).stream()
                      .map(TableAccess.Read::fingerprint)
                      .filter(Objects::nonNull)
                      .map(inputs::work)
                      .filter(Objects::nonNull)
                      .distinct()
                      .mapToDouble(
                          work -> (double) work.runs(RecurringWork.ALL) / work.runRate().days())
                      .sum();
          if (readsADay <= MAX_READS_A_DAY
              && !others.withoutText()
              && inputs.readers(table).stream().allMatch(work -> work.fingerprint() != null)
              && inputs.visibility().coversProjectOf(table)
              && days.stream().anyMatch(day -> !day.day().isBefore(today.minusDays(3)))) {
            if (others.regularReaders() > 0) {
              context.couldNotCheck(table, SharedPhrases.UNEXAMINED_READERS);
            } else {
              examine(context, streaming, table, days, readsADay);
            }
          }
        });
  }

  private static void examine(
      RuleContext context,
      StreamingCosts streaming,
      String table,
      List<StreamedDay> days,
      double readsADay) {
    BigDecimal cost = BigDecimal.ZERO;
    for (StreamedDay day : days) {
      BigDecimal ofDay = streaming.cost(day);
      if (ofDay == null) {
        context.couldNotCheck(
            table,
            "there is no price for it. Set " + StreamingCosts.sku(day).setting(day.location()));
        return;
      }
      cost = cost.add(ofDay);
    }
    context.found(
        FindingBuilder.aboutTable(
                table,
                "Load "
                    + SharedPhrases.shortName(table)
                    + " in batches, instead of streaming into it")
            .watching(WatchedSpend.Kind.STREAMING, Set.of(table))
            .atStake(cost)
            .saves(new SavingClaim("streaming " + table, cost))
            .because(
                "%s are streamed into it in a usual month, and queries read it %s times a day.",
                Formats.count(days.stream().mapToLong(StreamedDay::rows).sum(), "row"),
                Formats.decimal(readsADay))
            .arithmetic(
                "%s billable = %s, against nothing for loads",
                Formats.bytes(days.stream().mapToLong(streaming::billableBytes).sum()),
                context.money(cost))
            .assuming(
                "A streaming insert bills at least 1 KB a row. The Storage Write API's free 2 TiB is shared among the tables that we see. Streaming is not part of the compute total.")
            .assuming(context.inputs().visibility().caveat(MIN_DAYS))
            .fix(
                "Write the rows to Cloud Storage in the same location, and load them every 15 minutes or less often, with LOAD DATA or a load job.")
            .risk(
                "Rows arrive minutes later, a table takes at most 1,500 loads a day, and the free pool promises no speed. Cloud Storage has its own small charges."));
  }
}
