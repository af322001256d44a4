package dev.querytab.analysis.workloads;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.spend.TimeBuckets;
import dev.querytab.analysis.usage.Key;
import dev.querytab.analysis.usage.Runs;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.time.Period;
import dev.querytab.model.workloads.Environment;
import dev.querytab.model.workloads.WorkloadKey;
import dev.querytab.model.workloads.WorkloadKind;
import dev.querytab.store.Sql;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One workload's part of some spend. */
public record WorkloadDetails(Spend all, String key) {
  /** A day's means for a run in production, rough and for drawing. Null where unknown. */
  public record RunDay(@Nullable Double cost, @Nullable Double seconds) {}

  /** The keys of a model's tests. Without a manifest, they are those that read its tables. */
  public record Tests(List<String> keys, boolean declared) {}

  private static final Dimension WORKLOAD = Kind.WORKLOAD.dimension();
  private static final int MAX_TABLES = 100;
  private static final int MAX_TESTS = 500;

  public Usage usage() {
    return all.usage().where(WORKLOAD, key);
  }

  public Usage production() {
    return Versions.production(all.usage(), List.of(key));
  }

  /** From its first stored job to its last, whatever the period and the filter. */
  public Optional<Range<Instant>> lifetime() {
    List<Range<Instant>> found = new ArrayList<>();
    all.session()
        .forEachRow(
            "SELECT epoch_us(min(billed_at)), epoch_us(max(billed_at)) FROM %s WHERE jobs > 0 HAVING count(*) > 0"
                .formatted(Versions.allHistory(all.session()).where(WORKLOAD, key).sql()),
            row -> found.add(Range.closed(Sql.instant(row.number(0)), Sql.instant(row.number(1)))));
    return found.stream().findFirst();
  }

  /** Those that it ran in, with production first. */
  public Map<Environment, RunTotals> environments() {
    Key<String> environment = Key.text("environment");
    Map<Environment, RunTotals> totals = new EnumMap<>(Environment.class);
    RunTotals.by(usage(), environment)
        .forEach((cell, tally) -> totals.put(Environment.of(cell.get(environment)), tally));
    return totals;
  }

  /** For the days on which a run ended. */
  public Map<LocalDate, RunDay> runDays() {
    Period period = all.filter().period();
    Map<String, String> filling = withJobs(production());
    filling.put("<day>", all.usage().key(TimeBuckets.days(period)::indexOf).sql());
    filling.put("<runs>", Runs.COUNT);
    Map<LocalDate, RunDay> days = new HashMap<>();
    all.session()
        .forEachRow(
            Sql.filled("analysis/workloads/run-days", filling),
            row ->
                days.put(
                    period.from().plusDays(row.number(0)),
                    new RunDay(
                        row.isNull(1) ? null : row.real(1), row.isNull(2) ? null : row.real(2))));
    return days;
  }

  /**
   * What starts it, such as an Airflow DAG that runs dbt. A DAG does not count as running itself.
   */
  public List<String> schedulers() {
    String tool = WorkloadKey.parse(key).tool();
    List<String> schedulers = new ArrayList<>();
    all.session()
        .forEachRow(
            Sql.filled("analysis/workloads/schedulers", withJobs(usage())),
            row -> schedulers.add(requireNonNull(row.text(0))));
    schedulers.removeIf(scheduler -> scheduler.equals(key) || scheduler.equals(tool));
    return schedulers;
  }

  public Tests tests() {
    WorkloadKey parsed = WorkloadKey.parse(key);
    if (parsed.kind() != WorkloadKind.MODEL) {
      return new Tests(List.of(), false);
    }
    List<String> declared = all.session().workloads().tests(key);
    if (!declared.isEmpty()) {
      return new Tests(declared, true);
    }
    List<String> written = values(production(), Kind.WRITTEN_TABLE.dimension(), MAX_TABLES);
    Usage reading =
        all.usage()
            .where("starts_with(workload, 'dbt: test.')")
            .whereAny(Kind.TABLE.dimension(), written);
    return new Tests(values(reading, WORKLOAD, MAX_TESTS), false);
  }

  private static List<String> values(Usage usage, Dimension dimension, int limit) {
    Key<String> value = usage.key(dimension);
    return usage.largest("count(*)", limit, value).stream()
        .map(amount -> amount.values().orNull(value))
        .filter(Objects::nonNull)
        .toList();
  }

  /** The placeholders of a query that joins the usage to the table jobs. */
  private Map<String, String> withJobs(Usage usage) {
    Period period = all.filter().period();
    return new HashMap<>(
        Map.of(
            "<usage>", usage.sql(),
            "<job>", Usage.JOB_KEY,
            "<start>", Sql.literal(period.start()),
            "<end>", Sql.literal(period.end())));
  }
}
