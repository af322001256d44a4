package dev.querytab.jobs;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Job;
import dev.querytab.spend.Spend;
import dev.querytab.sql.Fingerprint;
import dev.querytab.store.Sql;
import dev.querytab.store.SummedHours;
import dev.querytab.usage.BillingClass;
import dev.querytab.usage.CapacityBill;
import dev.querytab.usage.Inventory;
import dev.querytab.usage.Reading;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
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

  /** A job's lists, which are slow to read for many jobs. Labels are written key=value. */
  public record JobLists(List<String> labels, List<String> tablesRead) {}

  private static final int RUNS_FOR_CADENCE = 300;

  private final Reading reading;

  public JobFinder(Reading reading) {
    this.reading = reading;
  }

  /** The jobs that count in the filter's total, and those still running. */
  public List<StoredJob> list(Filter filter, Slice slice) {
    Floors.Floor floor = floor(filter, slice);
    String part = Sql.file("jobs/list-part");
    Query query =
        filtered(
            Sql.file("jobs/list")
                .replace("<first>", part)
                .replace(
                    "<second>", part.replace("<floor>", "<otherFloor> AND (<floor>) IS NOT TRUE")),
            filter);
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
    List<StoredJob> jobs =
        jobs(
            query
                .define("show", show)
                .define("floor", floor.sql())
                .define("otherFloor", floor.otherSql())
                .define("order", order)
                .define("direction", slice.ascending() ? "ASC" : "DESC")
                .bind("reach", (long) slice.offset() + slice.limit())
                .bind(
                    "perByte",
                    classes.stream()
                        .map(
                            billing ->
                                billing.unpriced()
                                    ? "NULL"
                                    : String.valueOf(billing.roughPerByte()))
                        .toList()
                        .toString())
                .bind(
                    "perSlotMs",
                    classes.stream().map(BillingClass::roughPerSlotMs).toList().toString())
                .bind("rows", slice.limit())
                .bind("skipped", slice.offset()));
    Comparator<BigDecimal> byCost =
        Comparator.nullsLast(
            slice.ascending()
                ? Comparator.<BigDecimal>naturalOrder()
                : Comparator.<BigDecimal>reverseOrder());
    return slice.sort() == Sort.COST
        ? jobs.stream()
            .sorted(Comparator.comparing(job -> job.cost(reading.pricing()), byCost))
            .toList()
        : jobs;
  }

  private Floors.Floor floor(Filter filter, Slice slice) {
    if (slice.show() != Show.ALL || slice.ascending() || slice.limit() == Spend.ALL_ROWS) {
      return Floors.NONE;
    }
    int jobs = slice.offset() + slice.limit();
    return slice.sort() == Sort.TIME
        ? Floors.ofLatest(reading.select(filter), jobs)
        : Floors.ofLargest(reading.select(filter), reading.storedInventory(), slice.sort(), jobs);
  }

  /** More than one if the id recurs in other projects or locations. */
  public List<StoredJob> withId(String id) {
    return jobs(reading.query("jobs/with-id").bind("id", id).bind("hash", Job.idHash(id)));
  }

  public List<StoredJob> children(StoredJob script) {
    return jobs(about("jobs/children", script));
  }

  public JobLists lists(StoredJob job) {
    return about("jobs/lists-of-job", job)
        .map(
            (row, context) -> new JobLists(Sql.texts(row, "labels"), Sql.texts(row, "tables_read")))
        .first();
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
    List<@Nullable Long> starts =
        filtered(Sql.file("jobs/latest-starts"), filter)
            .define("floor", Floors.ofLatest(reading.select(filter), RUNS_FOR_CADENCE).sql())
            .bind("rows", RUNS_FOR_CADENCE)
            .mapTo(Long.class)
            .list();
    return starts.contains(null)
        ? Cadence.SUMMED
        : Cadence.of(starts.stream().filter(Objects::nonNull).map(Sql::instant).toList());
  }

  /** Whether some of a script's statements may be in sums, and so not among its children. */
  public boolean ranAmongSums(StoredJob script) {
    return SummedHours.during(
        reading.handle(),
        script.project(),
        script.location(),
        requireNonNullElse(script.createdAt(), script.at()),
        script.at());
  }

  private Query about(String file, StoredJob job) {
    return reading
        .query(file)
        .bind("id", job.id())
        .bind("at", job.at())
        .bind("location", job.location())
        .bind("project", job.project());
  }

  private Query filtered(String sql, Filter filter) {
    Query query = reading.handle().createQuery(sql);
    return query.define(
        "filter", new FilterSql(query, reading.settings().attribution()).of(filter));
  }

  private List<StoredJob> jobs(Query query) {
    Inventory inventory = reading.storedInventory();
    CapacityBill bill = CapacityBill.of(reading);
    return query
        .define("columns", Sql.file("jobs/columns"))
        .map((row, context) -> StoredJob.read(row, inventory, bill))
        .list();
  }
}
