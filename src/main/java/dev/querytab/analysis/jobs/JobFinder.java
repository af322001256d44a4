package dev.querytab.analysis.jobs;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.querytab.analysis.spend.Amounts;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.CapacityBill;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.StoreSummary;
import dev.querytab.model.facts.Job;
import dev.querytab.model.filter.Filter;
import dev.querytab.store.Sql;
import dev.querytab.store.jobs.SummedHours;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jdbi.v3.core.result.ResultIterable;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** Lists and looks up single jobs in the store. */
public record JobFinder(ReadSession session) {
  public enum Sort {
    COST,
    TIME,
    BYTES,
    SLOTS
  }

  public enum Show {
    ALL,
    FAILED,
    CANCELLED,
    UNPRICED,
    RUNNING
  }

  public record Slice(Show show, Sort sort, boolean ascending, int offset, int limit) {
    public static Slice costliest(int limit) {
      return new Slice(Show.ALL, Sort.COST, false, 0, limit);
    }

    private Slice first(int jobs) {
      return new Slice(show, sort, ascending, 0, jobs);
    }
  }

  /** A job's lists, which are slow to read for many jobs. Labels are written key=value. */
  public record JobLists(List<String> labels, List<String> tablesRead) {}

  private static final int RUNS_FOR_CADENCE = 300;

  /** Rough costs that differ by less than this share are the same. */
  private static final double TIE = 1e-9;

  /** The jobs that count in the filter's total, and those still running. */
  public List<StoredJob> list(Filter filter, Slice slice) {
    RankingRates listed = RankingRates.listed(session.storedSummary());
    if (slice.sort() != Sort.COST) {
      return jobs(sorted(filter, slice, prefilter(filter, slice), listed, "true"));
    }
    // SQL ranks by today's list prices. The last of its first jobs is a cutoff, and every job that
    // could pass that at its day's prices, or by its share of a capacity bill, is priced in full.
    int needed = slice.offset() + slice.limit();
    Comparator<StoredJob> order = byCost(slice.ascending());
    List<StoredJob> first =
        jobs(sorted(filter, slice.first(needed), prefilter(filter, slice), listed, "true"));
    List<StoredJob> contenders =
        first.size() < needed
            ? List.of()
            : contenders(filter, slice.first(needed), Collections.max(first, order), listed);
    return Stream.concat(first.stream(), contenders.stream())
        .distinct()
        .sorted(order)
        .skip(slice.offset())
        .limit(slice.limit())
        .toList();
  }

  /** The first of the jobs that may come before this one in order of cost. */
  private List<StoredJob> contenders(
      Filter filter, Slice slice, StoredJob cutoff, RankingRates listed) {
    RankingRates bound =
        RankingRates.bound(
            session.storedSummary(), CapacityBill.of(session), filter.period(), !slice.ascending());
    BigDecimal cost = cutoff.cost(session.pricing());
    if (cost == null || bound.equals(listed)) {
      return List.of();
    }
    Query query =
        sorted(
                filter,
                slice.first(Spend.ALL_ROWS),
                slice.ascending() ? TopJobsPrefilter.NONE : bound.prefilter(cost.doubleValue()),
                bound,
                slice.ascending() ? "rough_cost < :cutoff" : "rough_cost > :cutoff")
            .bind("cutoff", cost.doubleValue() * (slice.ascending() ? 1 - TIE : 1 + TIE));
    return rows(query).collect(Comparators.least(slice.limit(), byCost(slice.ascending())));
  }

  /** Breaks ties as list.sql does. */
  private Comparator<StoredJob> byCost(boolean ascending) {
    return Comparator.comparing(
            (StoredJob job) -> job.cost(session.pricing()),
            Comparator.nullsLast(
                ascending
                    ? Comparator.<BigDecimal>naturalOrder()
                    : Comparator.<BigDecimal>reverseOrder()))
        .thenComparing(StoredJob::at, Comparator.reverseOrder())
        .thenComparingLong(job -> Job.idHash(job.id()));
  }

  private Query sorted(
      Filter filter, Slice slice, TopJobsPrefilter prefilter, RankingRates rates, String test) {
    String part = Sql.file("analysis/jobs/list-part");
    Query query =
        filtered(
            Sql.file("analysis/jobs/list")
                .replace("<first>", part)
                .replace(
                    "<second>",
                    part.replace("<prefilter>", "<otherPrefilter> AND (<prefilter>) IS NOT TRUE")),
            filter);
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
    return rates
        .bindTo(query)
        .define("show", show + " AND " + test)
        .define("prefilter", prefilter.sql())
        .define("otherPrefilter", prefilter.otherSql())
        .define("order", order)
        .define("direction", slice.ascending() ? "ASC" : "DESC")
        .bind("needed", (long) slice.offset() + slice.limit())
        .bind("rows", slice.limit())
        .bind("skipped", slice.offset());
  }

  private TopJobsPrefilter prefilter(Filter filter, Slice slice) {
    if (slice.show() != Show.ALL || slice.ascending() || slice.limit() == Spend.ALL_ROWS) {
      return TopJobsPrefilter.NONE;
    }
    int jobs = slice.offset() + slice.limit();
    return slice.sort() == Sort.TIME
        ? TopJobsPrefilter.ofLatest(session.select(filter), jobs)
        : TopJobsPrefilter.ofLargest(
            session.select(filter), session.storedSummary(), slice.sort(), jobs);
  }

  /** More than one if the id recurs in other projects or locations. */
  public List<StoredJob> withId(String id) {
    return jobs(session.query("analysis/jobs/with-id").bind("id", id).bind("hash", Job.idHash(id)));
  }

  public List<StoredJob> children(StoredJob script) {
    return jobs(queryAbout("analysis/jobs/children", script));
  }

  /** A script costs what its statements do. Null if unknown, as when some may be in sums. */
  public @Nullable BigDecimal costWithStatements(StoredJob job) {
    if (!job.hasChildren()) {
      return job.cost(session.pricing());
    }
    List<@Nullable BigDecimal> costs =
        children(job).stream().map(child -> child.cost(session.pricing())).toList();
    return costs.contains(null) || ranAmongSums(job)
        ? null
        : Amounts.sumOrNull(costs, cost -> cost);
  }

  public JobLists lists(StoredJob job) {
    return queryAbout("analysis/jobs/lists-of-job", job).mapTo(JobLists.class).first();
  }

  /** How regularly the filter's latest jobs began. */
  public Cadence cadence(Filter filter) {
    List<@Nullable Long> starts =
        filtered(Sql.file("analysis/jobs/latest-starts"), filter)
            .define(
                "prefilter",
                TopJobsPrefilter.ofLatest(session.select(filter), RUNS_FOR_CADENCE).sql())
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
        session.handle(),
        script.project(),
        script.location(),
        requireNonNullElse(script.createdAt(), script.at()),
        script.at());
  }

  private Query queryAbout(String file, StoredJob job) {
    return session
        .query(file)
        .bind("id", job.id())
        .bind("at", job.at())
        .bind("location", job.location())
        .bind("project", job.project());
  }

  private Query filtered(String sql, Filter filter) {
    Query query = session.handle().createQuery(sql);
    return query.define(
        "filter", new FilterSql(query, session.settings().attribution()).of(filter));
  }

  private List<StoredJob> jobs(Query query) {
    return rows(query).list();
  }

  private ResultIterable<StoredJob> rows(Query query) {
    StoreSummary summary = session.storedSummary();
    CapacityBill bill = CapacityBill.of(session);
    return query
        .define("columns", StoredJob.COLUMNS)
        .map((row, context) -> StoredJob.read(row, summary, bill));
  }
}
