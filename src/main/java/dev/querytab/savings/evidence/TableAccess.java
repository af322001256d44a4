package dev.querytab.savings.evidence;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.googlesql.text.Fingerprint;
import dev.querytab.store.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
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
   * @param into the table that it wrote
   * @param meanReach how many days back the dates in its text go, over the last month's runs; null
   *     if any run does not tell
   * @param overWeeks whether it has runs a week or more apart
   * @param fixedStart whether its runs keep going back to the same date, and so ever further
   */
  public record Read(
      @Nullable String into,
      @Nullable String fingerprint,
      Instant last,
      @Nullable Double meanReach,
      @Nullable Long longestReach,
      boolean overWeeks,
      boolean fixedStart) {}

  /** The days are UTC, and in order. */
  public record Writes(Instant last, @Nullable String lastUser, List<LocalDate> days) {}

  private final Map<String, List<Read>> reads = new HashMap<>();
  private final Map<String, Writes> writes = new HashMap<>();
  private final boolean anyWildcard;

  TableAccess(ReadSession session, Instant end) {
    Instant start = end.minus(Duration.ofDays(DAYS));
    session
        .query("savings/evidence/reads")
        .bind("start", start)
        .bind("monthStart", end.minus(Duration.ofDays(RunRate.MONTH)))
        .map(
            (row, context) ->
                Map.entry(RecurringWork.withoutPartition(row.getString("table_name")), read(row)))
        .forEach(
            read ->
                reads
                    .computeIfAbsent(read.getKey(), table -> new ArrayList<>())
                    .add(read.getValue()));
    session
        .query("savings/evidence/writes")
        .bind("start", start)
        .map(
            (row, context) ->
                Map.entry(
                    row.getString("table_name"),
                    new Writes(
                        Sql.instant(row.getLong("last_us")),
                        row.getString("last_user"),
                        Sql.texts(row, "days").stream()
                            .map(day -> LocalDate.ofEpochDay(Long.parseLong(day)))
                            .toList())))
        .forEach(entry -> writes.put(entry.getKey(), entry.getValue()));
    anyWildcard = reads.keySet().stream().anyMatch(table -> table.endsWith("*"));
  }

  private static Read read(ResultSet row) throws SQLException {
    Long fingerprint = Sql.number(row, "fingerprint");
    boolean known = row.getBoolean("reach_known");
    return new Read(
        row.getString("destination"),
        fingerprint == null ? null : new Fingerprint(fingerprint).toString(),
        Sql.instant(row.getLong("last_us")),
        known && row.getObject("mean_reach") != null ? row.getDouble("mean_reach") : null,
        known ? Sql.number(row, "longest_reach") : null,
        row.getBoolean("over_weeks"),
        row.getBoolean("fixed_start"));
  }

  /** With those of every wildcard that matches it. */
  public List<Read> reads(String table) {
    List<Read> found = new ArrayList<>(reads.getOrDefault(table, List.of()));
    for (int length = table.lastIndexOf('.') + 1;
        anyWildcard && length <= table.length();
        length++) {
      found.addAll(reads.getOrDefault(table.substring(0, length) + "*", List.of()));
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
