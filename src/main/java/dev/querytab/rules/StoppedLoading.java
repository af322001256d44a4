package dev.querytab.rules;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.StoredTable;
import dev.querytab.evidence.Traffic;
import dev.querytab.evidence.Work;
import dev.querytab.ledger.Formats;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.IntStream;

/** A table that was written regularly, and no longer is. */
final class StoppedLoading implements Rule {
  private static final int LEAST_DAYS_WRITTEN = 10;

  /** Longer than any gap before by this factor, so that a long weekend does not count. */
  private static final int TIMES_THE_GAP = 3;

  @Override
  public String title() {
    return "Tables that have stopped being loaded";
  }

  @Override
  public void check(Inquiry inquiry) {
    Evidence evidence = inquiry.evidence();
    LocalDate today = LocalDate.ofInstant(evidence.end(), ZoneOffset.UTC);
    inquiry.seesReads(LEAST_DAYS_WRITTEN);
    for (StoredTable table : inquiry.tables()) {
      Traffic.Writes writes =
          table.isPlain() && !evidence.isStreamedInto(table.name())
              ? evidence.traffic().writes(table.name())
              : null;
      if (writes == null || writes.days().size() < LEAST_DAYS_WRITTEN) {
        continue;
      }
      List<LocalDate> days = writes.days();
      long longestGap =
          IntStream.range(1, days.size())
              .mapToLong(index -> ChronoUnit.DAYS.between(days.get(index - 1), days.get(index)))
              .max()
              .orElseThrow();
      int silence = (int) ChronoUnit.DAYS.between(days.get(days.size() - 1), today);
      // A snapshot lags the write by up to a day. A later change of size is a writer that we do not
      // see.
      if (silence > TIMES_THE_GAP * longestGap
          && !table.resizedWithin(silence - 2)
          && inquiry.seesReads(silence)) {
        if (evidence.sight().covers(table)) {
          inquiry.found(draft(inquiry, table, writes, silence));
        } else {
          inquiry.couldNotCheck(table.name(), Phrases.NOT_COLLECTED);
        }
      }
    }
  }

  private static Draft draft(
      Inquiry inquiry, StoredTable table, Traffic.Writes writes, int silence) {
    Evidence evidence = inquiry.evidence();
    List<Work> readers =
        evidence.traffic().readSince(table.name(), writes.last().plus(Duration.ofDays(2)))
            ? evidence.readers(table.name())
            : List.of();
    BigDecimal reading =
        Inquiry.monthly(
            readers.stream().filter(work -> work.pace().recurring()).toList(), Work.ALL);
    BigDecimal money = reading.add(requireNonNullElse(table.cost(), BigDecimal.ZERO));
    return Draft.aboutTable(
            table.name(),
            Phrases.brief(table.name())
                + " has not been loaded for "
                + silence
                + " days"
                + (readers.isEmpty() ? "" : ", and is still being read"))
        .touching(readers)
        .metered(Meter.NONE)
        // Stale answers matter however little they cost.
        .atStake(!readers.isEmpty() && money.compareTo(evidence.floor()) < 0 ? null : money)
        .because(
            "It was written on "
                + writes.days().size()
                + " days from "
                + Formats.day(writes.days().get(0))
                + ", last at "
                + evidence.reading().settings().formats().time(writes.last())
                + ".")
        .because(
            readers.isEmpty()
                ? "Nothing has read it since."
                : Phrases.names(readers) + " still read it, and get stale data.")
        .sum(
            "Storing it costs "
                + inquiry.money(table.cost())
                + " a month, and the queries that read it "
                + inquiry.money(reading)
                + ". Whether any of that can go depends on why it stopped.")
        .assuming("No writer in a project that we do not collect has taken over.")
        .fix(
            "If the load broke, mend it and fill in the missing days. If it was retired, retire its readers. A drop is proposed once nothing has read it for "
                + Traffic.DAYS
                + " days.",
            null)
        .risk("Filling in the missing days doubles any rows that did arrive.");
  }
}
