package dev.querytab.jobs;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Range;
import dev.querytab.ledger.Filter;
import dev.querytab.sql.Fingerprint;
import dev.querytab.store.Sql;
import dev.querytab.usage.BillingClass;
import dev.querytab.usage.Inventory;
import dev.querytab.usage.Reading;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** Finds jobs, and the text of queries. */
public final class JobFinder {
  /** What a list is sorted by. */
  public enum Sort {
    COST,
    TIME,
    BYTES,
    SLOTS
  }

  /** Which jobs a list has. */
  public enum Show {
    ALL,
    FAILED,
    CANCELLED,
    UNPRICED,
    RUNNING
  }

  /** Which part of a list, in which order. */
  public record Slice(Show show, Sort sort, boolean ascending, int offset, int limit) {
    public static Slice costliest(int limit) {
      return new Slice(Show.ALL, Sort.COST, false, 0, limit);
    }
  }

  private static final int MAX_RELATED = 1000;
  private static final int RUNS_FOR_CADENCE = 300;

  private final Reading reading;

  public JobFinder(Reading reading) {
    this.reading = reading;
  }

  /** The jobs that count in the filter's total, and those still running. */
  public List<StoredJob> list(Filter filter, Slice slice) {
    Query query = filtered("jobs/list", filter);
    Collection<BillingClass> classes =
        new TreeMap<>(reading.storedInventory().billingClasses()).values();
    String order =
        switch (slice.sort()) {
          case COST -> "rough_cost";
          case TIME -> "billed_at";
          case BYTES -> "bytes_billed";
          case SLOTS -> "slot_ms";
        };
    String show =
        switch (slice.show()) {
          case ALL -> "true";
          case FAILED -> "error_reason != 'stopped'";
          case CANCELLED -> "error_reason = 'stopped'";
          case UNPRICED -> "done AND rough_cost IS NULL";
          case RUNNING -> "NOT done";
        };
    return jobs(
        query
            .define("show", show)
            .define("order", order + (slice.ascending() ? " ASC" : " DESC"))
            .bind(
                "perByte",
                classes.stream()
                    .map(
                        billing ->
                            billing.unpriced() ? "NULL" : String.valueOf(billing.roughPerByte()))
                    .toList()
                    .toString())
            .bind(
                "perSlotMs", classes.stream().map(BillingClass::roughPerSlotMs).toList().toString())
            .bind("rows", slice.limit())
            .bind("skipped", slice.offset()));
  }

  /**
   * More than one if the id recurs in other projects or locations. A time nearby makes it quick.
   */
  public List<StoredJob> withId(String id, @Nullable Instant near) {
    return related("job_id", id, near);
  }

  public List<StoredJob> children(StoredJob script) {
    return related("parent_job_id", script.id(), script.at()).stream()
        .filter(
            child ->
                Objects.equals(child.project(), script.project())
                    && child.location().equals(script.location()))
        .toList();
  }

  public Optional<String> text(long textId) {
    return reading.query("jobs/text").bind("id", textId).mapTo(String.class).findFirst();
  }

  public Optional<String> sampleText(String fingerprint) {
    return reading
        .query("jobs/sample-text")
        .bind("fingerprint", Fingerprint.parse(fingerprint).value())
        .mapTo(String.class)
        .findFirst();
  }

  /** The fingerprints of the stored texts that hold this piece, whatever its case and spacing. */
  public Set<String> fingerprintsWith(String sql) {
    String pattern =
        Splitter.on(CharMatcher.whitespace())
            .omitEmptyStrings()
            .splitToStream(sql)
            .map(word -> word.replaceAll("\\p{Punct}", "\\\\$0"))
            .collect(Collectors.joining("\\s+", "(?i)", ""));
    return reading
        .query("jobs/search-text")
        .bind("pattern", pattern)
        .mapTo(long.class)
        .map(value -> new Fingerprint(value).toString())
        .set();
  }

  /** How regularly the filter's latest jobs began. */
  public Cadence cadence(Filter filter) {
    return Cadence.of(
        filtered("jobs/latest-starts", filter)
            .bind("rows", RUNS_FOR_CADENCE)
            .mapTo(long.class)
            .map(Sql::instant)
            .list());
  }

  private List<StoredJob> related(String column, String id, @Nullable Instant near) {
    // A script runs for a day at most.
    Range<Instant> window =
        near == null
            ? Range.closed(Instant.EPOCH, Instant.parse("2200-01-01T00:00:00Z"))
            : Range.closed(near.minus(Duration.ofDays(2)), near.plus(Duration.ofDays(2)));
    return jobs(
        reading
            .query("jobs/related")
            .define("column", column)
            .bind("id", id)
            .bind("start", window.lowerEndpoint())
            .bind("end", window.upperEndpoint())
            .bind("rows", MAX_RELATED));
  }

  private Query filtered(String file, Filter filter) {
    Query query = reading.query(file);
    return query.define(
        "filter", new FilterSql(query, reading.settings().attribution()).of(filter));
  }

  /** Finds the rows by their few narrow columns first, and reads the wide ones of just those. */
  private List<StoredJob> jobs(Query rowIds) {
    List<Long> rows = rowIds.mapTo(Long.class).list();
    if (rows.isEmpty()) {
      return List.of();
    }
    Inventory inventory = reading.storedInventory();
    Map<Long, StoredJob> byRow =
        reading
            .query("jobs/by-row")
            .define("rows", rows.stream().map(String::valueOf).collect(Collectors.joining(", ")))
            .map(
                (row, context) -> Map.entry(row.getLong("job_row"), StoredJob.read(row, inventory)))
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    return rows.stream().map(row -> requireNonNull(byRow.get(row))).toList();
  }
}
