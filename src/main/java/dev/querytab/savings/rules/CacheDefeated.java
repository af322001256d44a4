package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.resultcache.CacheMissReason;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.ParsedQuery;
import dev.querytab.savings.evidence.RepeatedRuns;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.store.texts.QueryTexts;
import java.util.Objects;
import java.util.function.Predicate;

/** A repeated query that misses the cache only because of the clock or a changing comment. */
final class CacheDefeated implements SavingsRule {
  private static final int MIN_MISSES = 10;
  private static final Predicate<JobGroup> BY_CLOCK =
      RecurringWork.missed(CacheMissReason.NON_DETERMINISTIC);
  private static final Predicate<JobGroup> BY_COMMENT =
      RecurringWork.missed(CacheMissReason.COMMENTS_OR_SPACING);

  @Override
  public String title() {
    return "Queries that defeat the cache";
  }

  @Override
  public void check(RuleContext context) {
    RuleInputs inputs = context.inputs();
    for (RecurringWork work : context.recurring()) {
      if (work.isOnly("SELECT") && inputs.isSummed(work)) {
        context.couldNotCheck(work.name(), SharedPhrases.SUMMED);
        continue;
      }
      boolean byClock = keepsMissing(work, BY_CLOCK);
      if ((!byClock && !keepsMissing(work, BY_COMMENT)) || !couldBeCached(inputs, work)) {
        continue;
      }
      RepeatedRuns repeats = requireNonNull(inputs.repeats(work));
      long avoidable =
          Math.min(
              repeats.runs() - (byClock ? repeats.cachedByHour() : repeats.cachedByDay()),
              work.runs(byClock ? BY_CLOCK : BY_COMMENT));
      if (repeats.parametersUnknown()) {
        context.couldNotCheck(work.name(), SharedPhrases.STORED_TOO_EARLY);
      } else if (avoidable >= MIN_MISSES) {
        FindingBuilder finding = byClock ? clock(inputs, work) : comment(work);
        finding.because(
            "It missed the cache at a cost of %s. %s of those runs repeated one of the same %s by the same account, with no job writing to its tables in between.",
            context.spent(work, RecurringWork.EXECUTED),
            Formats.count(avoidable),
            byClock ? "hour" : "day");
        if (work.tablesRead().stream().allMatch(inputs::seesChangesTo)) {
          context
              .claimAvoidedRuns(finding, work, RecurringWork.EXECUTED, avoidable)
              .assuming(SharedPhrases.WRITES_SEEN);
        } else {
          finding
              .atStake(work.monthly(RecurringWork.EXECUTED))
              .noSavingBecause("some of its tables may change in ways that we do not see.");
        }
        context.found(finding);
      }
    }
  }

  private static boolean keepsMissing(RecurringWork work, Predicate<JobGroup> why) {
    return work.runs(why) >= MIN_MISSES && work.keepsHappening(why);
  }

  private static boolean couldBeCached(RuleInputs inputs, RecurringWork work) {
    ParsedQuery query = inputs.queries().get(work.key());
    return query != null
        && !query.random()
        && work.isOnly("SELECT")
        && work.tablesWritten().isEmpty()
        && !work.tablesRead().isEmpty()
        && query.scans().stream().noneMatch(scan -> scan.table().endsWith("*"))
        && work.tablesRead().stream()
            .noneMatch(
                table ->
                    inputs.isStreamedInto(table)
                        || table.endsWith("*")
                        || table.contains("INFORMATION_SCHEMA"));
  }

  private static FindingBuilder clock(RuleInputs inputs, RecurringWork work) {
    String function =
        work.groups()
            .map(JobGroup::query)
            .filter(Objects::nonNull)
            .map(JobGroup.Query::cacheCulprit)
            .filter(Objects::nonNull)
            .findFirst()
            .orElseThrow();
    String sql =
        inputs.parsed(work) == null
            ? null
            : new QueryTexts(inputs.session().handle()).sample(work.key()).orElse(null);
    boolean masked = sql != null && ClockRewrite.isMasked(sql);
    return FindingBuilder.about(
            work, "Take " + function + " out of " + work.name() + ", so that the cache answers it")
        .because("BigQuery never caches a query that calls " + function + ".")
        .fix(
            "Have the client pass the current time, rounded down to the hour, as the TIMESTAMP parameter "
                + ClockRewrite.PARAMETER
                + ", or write it into the text, and use that in place of "
                + function
                + ". Rounding it in SQL does not help."
                + (masked
                    ? "\nThe rewritten query is not offered, because its literals are masked in the store."
                    : ""),
            sql == null || masked ? null : ClockRewrite.of(sql))
        .risk(
            "A window that ends now then ends up to an hour earlier, or takes in up to an hour more.");
  }

  private static FindingBuilder comment(RecurringWork work) {
    String tool =
        work.groups()
            .filter(BY_COMMENT)
            .map(JobGroup::tool)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse("the client");
    return FindingBuilder.about(
            work,
            "Stop %s changing the comment on %s, so that the cache answers it"
                .formatted(tool, work.name()))
        .because(
            "Its runs differ only in a comment or in spacing, and the cache goes by the exact text.")
        .fix(
            switch (tool) {
              case "Metabase" ->
                  "In Metabase, open Admin settings, Databases, this database, and turn off \"Include User ID and query hash in queries\".";
              case "Looker" ->
                  "In Looker, open Admin, Connections, this connection, and turn on \"Disable Context Comment\".";
              default ->
                  "Turn off the comment that "
                      + tool
                      + " adds to each run, and put what it says in job labels, which the cache ignores.";
            })
        .risk(
            "Whatever reads that comment to tell who ran the query, Querytab included, loses it.");
  }
}
