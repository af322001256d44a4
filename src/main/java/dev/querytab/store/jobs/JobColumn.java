package dev.querytab.store.jobs;

import dev.querytab.googlesql.text.QueryFacts;
import dev.querytab.model.facts.Job;
import dev.querytab.model.tools.ToolUse;
import dev.querytab.store.Sql;
import dev.querytab.store.StagingTable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/**
 * A column that each arriving job fills. The list {@link #ALL} defines the staging table, what is
 * appended to it, how a stored job is updated, and what retention keeps of it.
 */
public record JobColumn(
    String name, String type, Merge merge, RollUp rollUp, StagingTable.Cells<EnrichedJob> cell) {
  /** What is stored when a job arrives again, perhaps from an export with fewer columns. */
  enum Merge {
    /** The new value, or the stored one if the new is NULL. */
    LATEST,
    /** Like LATEST, but a value stored while the job was running is discarded: for counters. */
    FINAL,
    /** Written out in jobs/match.sql. */
    CUSTOM
  }

  /** What becomes of the column when retention replaces old jobs by daily totals. */
  enum RollUp {
    /** Jobs that differ in it get separate totals. Every dimension's column must be a key. */
    KEY,
    SUM,
    /** Not kept in the totals: for what differs from run to run. */
    DROP,
    /** Written out in maintenance/roll-up.sql. */
    CUSTOM
  }

  private record Type<T>(String sql, StagingTable.Cells<T> cell) {}

  private interface Getter<S, T> {
    @Nullable T get(S source);
  }

  private static final Type<String> TEXT = new Type<>("VARCHAR", DuckDBAppender::append);
  private static final Type<Boolean> BOOLEAN = new Type<>("BOOLEAN", DuckDBAppender::append);
  private static final Type<Integer> INTEGER = new Type<>("INTEGER", DuckDBAppender::append);
  private static final Type<Long> BIGINT = new Type<>("BIGINT", DuckDBAppender::append);
  private static final Type<List<String>> LIST = new Type<>("VARCHAR[]", DuckDBAppender::append);
  private static final Type<Map<String, String>> MAP =
      new Type<>("MAP(VARCHAR, VARCHAR)", DuckDBAppender::append);
  private static final Type<Instant> TIME =
      new Type<>("TIMESTAMP", (row, time) -> row.appendEpochMicros(Sql.micros(time)));

  static final List<JobColumn> ALL =
      List.of(
          column("project", TEXT, Merge.CUSTOM, RollUp.KEY, job(Job::project)),
          column("location", TEXT, Merge.CUSTOM, RollUp.KEY, job(Job::location)),
          column("job_id", TEXT, Merge.CUSTOM, RollUp.CUSTOM, EnrichedJob::id),
          column("id_hash", BIGINT, Merge.CUSTOM, RollUp.CUSTOM, job -> Job.idHash(job.id())),
          column("parent_job_id", TEXT, Merge.LATEST, RollUp.DROP, job(Job::parentId)),
          column("done", BOOLEAN, Merge.CUSTOM, RollUp.CUSTOM, job(Job::done)),
          column("created_at", TIME, Merge.LATEST, RollUp.DROP, job(Job::createdAt)),
          column("started_at", TIME, Merge.LATEST, RollUp.CUSTOM, job(Job::startedAt)),
          column("ended_at", TIME, Merge.LATEST, RollUp.CUSTOM, job(Job::endedAt)),
          column("user_email", TEXT, Merge.LATEST, RollUp.KEY, job(Job::user)),
          column("job_type", TEXT, Merge.LATEST, RollUp.KEY, job(Job::jobType)),
          column("statement_type", TEXT, Merge.LATEST, RollUp.KEY, job(Job::statementType)),
          column("cache_hit", BOOLEAN, Merge.FINAL, RollUp.KEY, job(Job::cacheHit)),
          column("bytes_billed", BIGINT, Merge.FINAL, RollUp.SUM, job(Job::bytesBilled)),
          column("bytes_processed", BIGINT, Merge.FINAL, RollUp.SUM, job(Job::bytesProcessed)),
          column("slot_ms", BIGINT, Merge.FINAL, RollUp.SUM, job(Job::slotMs)),
          column("reservation", TEXT, Merge.CUSTOM, RollUp.KEY, job(Job::reservation)),
          column("edition", TEXT, Merge.CUSTOM, RollUp.KEY, job(Job::edition)),
          column("error_reason", TEXT, Merge.LATEST, RollUp.KEY, job(Job::errorReason)),
          column("error_message", TEXT, Merge.LATEST, RollUp.DROP, EnrichedJob::errorMessage),
          column("labels", MAP, Merge.CUSTOM, RollUp.CUSTOM, job(Job::labels)),
          column("tables_read", LIST, Merge.LATEST, RollUp.KEY, job(Job::tablesRead)),
          column("destination", TEXT, Merge.LATEST, RollUp.KEY, job(Job::destination)),
          column("google_hash", TEXT, Merge.LATEST, RollUp.DROP, detail(Job.Details::googleHash)),
          column("fingerprint", BIGINT, Merge.CUSTOM, RollUp.KEY, EnrichedJob::fingerprint),
          column("exact_hash", BIGINT, Merge.LATEST, RollUp.DROP, text(QueryFacts::exactHash)),
          column("code_hash", BIGINT, Merge.LATEST, RollUp.DROP, text(QueryFacts::codeHash)),
          column("hour_hash", BIGINT, Merge.LATEST, RollUp.DROP, text(QueryFacts::hourHash)),
          column("text_id", BIGINT, Merge.LATEST, RollUp.CUSTOM, text(QueryFacts::keptTextHash)),
          column("reach_days", INTEGER, Merge.CUSTOM, RollUp.DROP, EnrichedJob::reachDays),
          column(
              "parameterized",
              BOOLEAN,
              Merge.LATEST,
              RollUp.DROP,
              text(text -> text.literals().parameterized())),
          column("training", TEXT, Merge.CUSTOM, RollUp.DROP, EnrichedJob::training),
          column(
              "calls_service",
              BOOLEAN,
              Merge.CUSTOM,
              RollUp.DROP,
              text(QueryFacts::callsRemoteService)),
          column("tool", TEXT, Merge.CUSTOM, RollUp.KEY, tool(ToolUse::tool)),
          column("origin", TEXT, Merge.CUSTOM, RollUp.KEY, tool(ToolUse::origin)),
          column("scheduler", TEXT, Merge.LATEST, RollUp.KEY, tool(ToolUse::scheduler)),
          column("dbt_target", TEXT, Merge.LATEST, RollUp.DROP, EnrichedJob::dbtTarget),
          column("summed_jobs", BIGINT, Merge.CUSTOM, RollUp.DROP, job -> job.row().summedJobs()),
          column(
              "has_children",
              BOOLEAN,
              Merge.CUSTOM,
              RollUp.CUSTOM,
              job -> job.row().hasChildren()));

  private static <T> JobColumn column(
      String name, Type<T> type, Merge merge, RollUp rollUp, Getter<EnrichedJob, T> getter) {
    StagingTable.Cells<EnrichedJob> cell =
        (row, job) -> {
          T value = getter.get(job);
          if (value == null) {
            row.appendNull();
          } else {
            type.cell().append(row, value);
          }
        };
    return new JobColumn(name, type.sql(), merge, rollUp, cell);
  }

  private static <T> Getter<EnrichedJob, T> job(Getter<Job, T> getter) {
    return job -> getter.get(job.row().job());
  }

  private static <T> Getter<EnrichedJob, T> detail(Getter<Job.Details, T> getter) {
    return job -> getter.get(job.row().job().details());
  }

  private static <T> Getter<EnrichedJob, T> text(Getter<QueryFacts, T> getter) {
    return job -> job.text() == null ? null : getter.get(job.text());
  }

  private static <T> Getter<EnrichedJob, T> tool(Getter<ToolUse, T> getter) {
    return job -> job.tool() == null ? null : getter.get(job.tool());
  }

  /** Fills the placeholder of jobs/stage.sql. */
  static Map<String, String> stagingLists() {
    return Map.of("<columns>", list(column -> true, "{name} {type}"));
  }

  /** Fills the placeholders of jobs/match.sql. */
  static Map<String, String> mergeLists() {
    String latest = "coalesce(new.{name}, old.{name}) AS {name}";
    String finished = "coalesce(new.{name}, if(old.done, old.{name}, NULL)) AS {name}";
    return Map.of(
        "<latest>", list(column -> column.merge == Merge.LATEST, latest),
        "<final>", list(column -> column.merge == Merge.FINAL, finished));
  }

  /** Fills the placeholders of maintenance/roll-up.sql. */
  public static Map<String, String> rollUpLists() {
    return Map.of(
        "<keys>", list(column -> column.rollUp == RollUp.KEY, "{name}"),
        "<sums>", list(column -> column.rollUp == RollUp.SUM, "sum({name}) AS {name}"));
  }

  private static String list(Predicate<JobColumn> included, String template) {
    return ALL.stream()
        .filter(included)
        .map(column -> template.replace("{name}", column.name).replace("{type}", column.type))
        .collect(Collectors.joining(", "));
  }
}
