package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.querytab.analysis.jobs.Cadence;
import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.resultcache.CacheMissReason;
import dev.querytab.googlesql.text.Fingerprint;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.ParsedQuery;
import dev.querytab.savings.evidence.RepeatedRuns;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.store.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A scheduled query that runs far more often than its tables change. */
final class RunsTooOften implements SavingsRule {
  private static final int TIMES_TOO_OFTEN = 4;

  @Override
  public String title() {
    return "Queries that run more often than their tables change";
  }

  @Override
  public void check(RuleContext context) {
    RuleInputs inputs = context.inputs();
    List<RecurringWork> tooOften = new ArrayList<>();
    for (RecurringWork work : context.recurring()) {
      // An INSERT is left alone, since run less often it would write fewer rows.
      // A cache miss with no known cause suggests a change to a table that we did not see.
      if (!work.isOnly("SELECT", "CREATE_TABLE_AS_SELECT", "MERGE")
          || work.tablesRead().isEmpty()
          || work.runs(RecurringWork.missed(CacheMissReason.UNKNOWN)) * 2
              > work.runs(RecurringWork.EXECUTED)) {
        continue;
      }
      RepeatedRuns repeats = requireNonNull(inputs.repeats(work));
      if (repeats.summed()) {
        context.couldNotCheck(work.name(), SharedPhrases.SUMMED);
      } else if (repeats.parametersUnknown()) {
        context.couldNotCheck(work.name(), SharedPhrases.STORED_TOO_EARLY);
      } else if (repeats.runs() >= TIMES_TOO_OFTEN * repeats.afterWrites()) {
        tooOften.add(work);
      }
    }
    Map<String, Cadence> cadences = cadences(inputs, tooOften);
    for (RecurringWork work : tooOften) {
      Cadence cadence = cadences.get(work.key());
      if (cadence != null && cadence.interval() != null) {
        examine(context, work, requireNonNull(inputs.repeats(work)), cadence);
      }
    }
  }

  /** By fingerprint, but for the queries with runs that are held as sums. */
  private static Map<String, Cadence> cadences(RuleInputs inputs, List<RecurringWork> queries) {
    ListMultimap<Long, Long> starts = ArrayListMultimap.create();
    List<Long> fingerprints =
        Lists.transform(queries, work -> Fingerprint.parse(work.key()).value());
    inputs
        .session()
        .forEachRow(
            Sql.filled(
                "savings/rules/latest-starts",
                Map.of(
                    "<start>",
                    Sql.literal(inputs.month().period().start()),
                    "<queries>",
                    fingerprints.toString())),
            row -> starts.put(row.number(0), row.number(1)));
    return starts.keySet().stream()
        .filter(query -> !starts.containsEntry(query, -1L))
        .collect(
            Collectors.toMap(
                query -> new Fingerprint(query).toString(),
                query -> Cadence.of(Lists.transform(starts.get(query), Sql::instant))));
  }

  private static void examine(
      RuleContext context, RecurringWork work, RepeatedRuns repeats, Cadence cadence) {
    RuleInputs inputs = context.inputs();
    ParsedQuery query = inputs.queries().get(work.key());
    if (query == null
        || query.random()
        || work.tablesRead().stream().anyMatch(inputs::isStreamedInto)) {
      return;
    }
    if (!work.tablesRead().stream().allMatch(inputs::seesChangesTo)) {
      context.couldNotCheck(
          work.name(), "some of its tables may change in ways that we do not see");
      return;
    }
    String tables = SharedPhrases.shortNames(work.tablesRead());
    long runsADay = Math.round((double) repeats.afterWrites() / work.runRate().activeDays());
    FindingBuilder finding =
        FindingBuilder.about(work, "Run " + work.name() + " when its tables change, not " + cadence)
            .because(
                "It cost %s. Only %s of them were the first after a write to %s, or after a day without one.",
                context.spent(work, RecurringWork.EXECUTED),
                Formats.count(repeats.afterWrites()),
                tables)
            .assuming(SharedPhrases.WRITES_SEEN)
            .fix(
                "Trigger it from the job that writes %s, or lower its schedule to about %s a day, just after those writes."
                    .formatted(tables, Formats.count(Math.max(1, runsADay), "run")))
            .risk(
                "On a slower schedule, a late write waits for the next run. A result that depends on the clock goes stale in between, and a query that appends its result appends less.");
    context.found(
        context.claimAvoidedRuns(
            finding, work, RecurringWork.EXECUTED, repeats.runs() - repeats.afterWrites()));
  }
}
