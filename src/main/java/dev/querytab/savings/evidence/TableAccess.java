package dev.querytab.savings.evidence;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.TableGraph;
import dev.querytab.store.Sql;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.Update;
import org.jspecify.annotations.Nullable;

/**
 * The {@link TableGraph}'s reads and writes of the last 90 days, by query. They stay in the
 * temporary tables {@code table_reads} and {@code table_writes}, which a rule's own SQL may use
 * through {@link #query}.
 */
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

  private final ReadSession session;
  private final BatchCache<List<Read>> reads = new BatchCache<>(this::loadReads);
  private final BatchCache<Writes> writes = new BatchCache<>(this::loadWrites);

  TableAccess(ReadSession session, Instant end) {
    this.session = session;
    Map<String, String> graph = new HashMap<>(TableGraph.since(end.minus(Duration.ofDays(DAYS))));
    graph.put("<month_start>", Sql.literal(end.minus(Duration.ofDays(RunRate.MONTH))));
    Sql.run(session.handle(), "savings/evidence/reads", graph);
    Sql.run(session.handle(), "savings/evidence/writes", graph);
    Sql.runScript(session.handle(), "savings/evidence/last-reads");
  }

  public Query query(String file) {
    return session.query(file);
  }

  public Update update(String file) {
    return session.handle().createUpdate(Sql.file(file));
  }

  /** Names the tables whose reads will be asked for next, so that they are read together. */
  public void expectReads(Collection<String> tables) {
    reads.expect(tables);
  }

  public void expectWrites(Collection<String> tables) {
    writes.expect(tables);
  }

  /** The table's own reads, and those of every wildcard that matches it. */
  public List<Read> reads(String table) {
    return requireNonNullElse(reads.get(table), List.of());
  }

  public @Nullable Writes writes(String table) {
    return writes.get(table);
  }

  public boolean writtenSince(String table, Instant since) {
    Writes known = writes.get(table);
    return known != null && !known.last().isBefore(since);
  }

  private Map<String, List<Read>> loadReads(List<String> tables) {
    return query("savings/evidence/reads-of")
        .bindArray("names", String.class, tables)
        .mapTo(Read.class)
        .collect(Collectors.groupingBy(Read::tableName));
  }

  private Map<String, Writes> loadWrites(List<String> tables) {
    return session
        .handle()
        .createQuery("FROM table_writes WHERE table_name IN (SELECT unnest(:names))")
        .bindArray("names", String.class, tables)
        .mapTo(Writes.class)
        .collectToMap(Writes::tableName, row -> row);
  }
}
