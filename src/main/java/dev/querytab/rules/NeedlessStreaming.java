package dev.querytab.rules;

import dev.querytab.catalog.StreamedDay;
import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.Pace;
import dev.querytab.evidence.Streaming;
import dev.querytab.evidence.Traffic;
import dev.querytab.evidence.Work;
import dev.querytab.ledger.Formats;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Paid streaming into a table that is read so seldom that a free load would do. */
final class NeedlessStreaming implements Rule {
  private static final int MOST_READS_A_DAY = 24;
  private static final int LEAST_DAYS = 7;

  @Override
  public String title() {
    return "Streaming where a free load would do";
  }

  @Override
  public void check(Inquiry inquiry) {
    Evidence evidence = inquiry.evidence();
    LocalDate today = LocalDate.ofInstant(evidence.end().minusSeconds(1), ZoneOffset.UTC);
    List<StreamedDay> month =
        evidence.catalog().streamed().stream()
            .filter(
                day ->
                    day.day().isBefore(today) && !day.day().isBefore(today.minusDays(Pace.MONTH)))
            .toList();
    if (month.isEmpty() && evidence.catalog().streamingKnown().isEmpty()) {
      inquiry.couldNotCheck("there is no STREAMING_TIMELINE or WRITE_API_TIMELINE data");
    }
    if (month.isEmpty() || !inquiry.seesReads(LEAST_DAYS)) {
      return;
    }
    Map<String, List<StreamedDay>> usual = Streaming.usualMonth(month);
    Streaming streaming =
        new Streaming(
            evidence.reading().pricing(), usual.values().stream().flatMap(List::stream).toList());
    if (month.stream().map(StreamedDay::day).distinct().count() < Pace.RECURRING_DAYS
        && evidence.catalog().streamingKnown().isEmpty()) {
      inquiry.couldNotCheck("it needs streaming totals from four days or more");
    }
    usual.forEach(
        (table, days) -> {
          double readsADay =
              evidence.traffic().reads(table).stream()
                  .map(Traffic.Read::fingerprint)
                  .filter(Objects::nonNull)
                  .map(evidence::work)
                  .filter(Objects::nonNull)
                  .distinct()
                  .mapToDouble(work -> (double) work.runs(Work.ALL) / work.pace().days())
                  .sum();
          if (readsADay <= MOST_READS_A_DAY
              && evidence.readers(table).stream().allMatch(work -> work.fingerprint() != null)
              && evidence.sight().coversProjectOf(table)
              && days.stream().anyMatch(day -> !day.day().isBefore(today.minusDays(3)))) {
            examine(inquiry, streaming, table, days, readsADay);
          }
        });
  }

  private static void examine(
      Inquiry inquiry,
      Streaming streaming,
      String table,
      List<StreamedDay> days,
      double readsADay) {
    BigDecimal cost = BigDecimal.ZERO;
    for (StreamedDay day : days) {
      BigDecimal ofDay = streaming.cost(day);
      if (ofDay == null) {
        inquiry.couldNotCheck(
            table, "there is no price for it. Set " + Streaming.sku(day).setting(day.location()));
        return;
      }
      cost = cost.add(ofDay);
    }
    inquiry.found(
        Draft.aboutTable(
                table, "Load " + Phrases.brief(table) + " in batches, instead of streaming into it")
            .metered(new Meter(Meter.Kind.STREAMING, Set.of(table)))
            .atStake(cost)
            .saves(new Claim("streaming " + table, cost))
            .because(
                Formats.count(days.stream().mapToLong(StreamedDay::rows).sum(), "row")
                    + " are streamed into it in a usual month, and queries read it "
                    + Formats.decimal(readsADay)
                    + " times a day.")
            .sum(
                Formats.bytes(days.stream().mapToLong(streaming::billableBytes).sum())
                    + " billable = "
                    + inquiry.money(cost)
                    + ", against nothing for loads")
            .assuming(
                "A streaming insert bills at least 1 KB a row. The Storage Write API's free 2 TiB is shared among the tables that we see. Streaming is not part of the compute total.")
            .assuming(inquiry.evidence().sight().limits(LEAST_DAYS))
            .fix(
                "Write the rows to Cloud Storage in the same location, and load them every 15 minutes or less often, with LOAD DATA or a load job.",
                null)
            .risk(
                "Rows arrive minutes later, a table takes at most 1,500 loads a day, and the free pool promises no speed. Cloud Storage has its own small charges."));
  }
}
