package dev.querytab.savings.evidence;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.usage.ReadSession;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The reads and writes of every table in the last 90 days. */
public final class TableAccess {
  public static final int DAYS = 90;

  /**
   * One query's reads of a table.
   *
   * @param destination the table that the query wrote
   * @param meanLookbackDays how far back the dates in its text go, over the last month's runs; null
   *     if unknown for any run
   * @param overWeeks whether it has runs a week or more apart
   * @param fixedStart whether its runs all go back to the same date, and so ever further
   */
  public record Read(
      String tableName,
      @Nullable String destination,
      @Nullable String fingerprint,
      Instant last,
      @Nullable Double meanLookbackDays,
      @Nullable Long maxLookbackDays,
      boolean overWeeks,
      boolean fixedStart) {}

  /**
   * The writes to a table, by UTC day.
   *
   * @param days on how many days it was written
   * @param longestGapDays the most days from one of those to the next
   */
  public record Writes(
      String tableName,
      Instant last,
      @Nullable String lastUser,
      LocalDate firstDay,
      int days,
      long longestGapDays) {}

  private final ListMultimap<String, Read> reads = ArrayListMultimap.create();
  private final Map<String, Writes> writes = new HashMap<>();
  private final boolean anyWildcard;

  TableAccess(ReadSession session, Instant end) {
    Instant start = end.minus(Duration.ofDays(DAYS));
    session
        .query("savings/evidence/reads")
        .bind("start", start)
        .bind("monthStart", end.minus(Duration.ofDays(RunRate.MONTH)))
        .mapTo(Read.class)
        .forEach(read -> reads.put(RecurringWork.withoutPartition(read.tableName()), read));
    session
        .query("savings/evidence/writes")
        .bind("start", start)
        .mapTo(Writes.class)
        .forEach(row -> writes.put(row.tableName(), row));
    anyWildcard = reads.keySet().stream().anyMatch(table -> table.endsWith("*"));
  }

  /** The table's own reads, and those of every wildcard that matches it. */
  public List<Read> reads(String table) {
    List<Read> found = new ArrayList<>(reads.get(table));
    for (int length = table.lastIndexOf('.') + 1;
        anyWildcard && length <= table.length();
        length++) {
      found.addAll(reads.get(table.substring(0, length) + "*"));
    }
    return found;
  }

  public boolean readSince(String table, Instant since) {
    return reads(table).stream().anyMatch(read -> !read.last().isBefore(since));
  }

  public @Nullable Writes writes(String table) {
    return writes.get(table);
  }

  public boolean writtenSince(String table, Instant since) {
    Writes known = writes.get(table);
    return known != null && !known.last().isBefore(since);
  }

  public Set<String> written() {
    return new TreeSet<>(writes.keySet());
  }
}
