package dev.querytab.rules;

import static java.util.Objects.requireNonNull;

import dev.querytab.cache.MissReason;
import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.QueryText;
import dev.querytab.evidence.Repeats;
import dev.querytab.evidence.Work;
import dev.querytab.ledger.Formats;
import dev.querytab.usage.Profile;
import java.util.Objects;
import java.util.function.Predicate;

/** A recurring query that the cache would answer, but for the clock or a changing comment. */
final class CacheDefeated implements Rule {
  private static final int LEAST_MISSES = 10;
  private static final Predicate<Profile> BY_CLOCK = Work.missed(MissReason.NON_DETERMINISTIC);
  private static final Predicate<Profile> BY_COMMENT = Work.missed(MissReason.COMMENTS_OR_SPACING);

  @Override
  public String title() {
    return "Queries that defeat the cache";
  }

  @Override
  public void check(Inquiry inquiry) {
    Evidence evidence = inquiry.evidence();
    for (Work work : inquiry.recurring()) {
      if (work.is("SELECT") && evidence.isSummed(work)) {
        inquiry.couldNotCheck(work.name(), Phrases.SUMMED);
        continue;
      }
      boolean byClock = keepsMissing(work, BY_CLOCK);
      if ((!byClock && !keepsMissing(work, BY_COMMENT)) || !couldBeCached(evidence, work)) {
        continue;
      }
      Repeats repeats = requireNonNull(evidence.repeats(work));
      long avoidable =
          Math.min(
              repeats.runs() - (byClock ? repeats.cachedByHour() : repeats.cachedByDay()),
              work.runs(byClock ? BY_CLOCK : BY_COMMENT));
      if (repeats.unchecked()) {
        inquiry.couldNotCheck(work.name(), Phrases.STORED_TOO_EARLY);
      } else if (avoidable >= LEAST_MISSES) {
        Draft draft = byClock ? clock(evidence, work) : comment(work);
        draft.because(
            "It missed the cache at a cost of "
                + inquiry.spent(work, Work.EXECUTED)
                + ". "
                + Formats.count(avoidable)
                + " of those runs repeated one of the same "
                + (byClock ? "hour" : "day")
                + " by the same account, with no job writing to its tables in between.");
        if (work.tablesRead().stream().allMatch(evidence::seesChangesTo)) {
          inquiry.saveRuns(draft, work, Work.EXECUTED, avoidable).assuming(Phrases.WRITES_SEEN);
        } else {
          draft
              .atStake(work.monthly(Work.EXECUTED))
              .sum(
                  "No saving is given, because some of its tables may change in ways that we do not see.");
        }
        inquiry.found(draft);
      }
    }
  }

  private static boolean keepsMissing(Work work, Predicate<Profile> why) {
    return work.runs(why) >= LEAST_MISSES && work.keepsHaving(why);
  }

  private static boolean couldBeCached(Evidence evidence, Work work) {
    QueryText text = evidence.texts().get(work.key());
    return text != null
        && !text.random()
        && work.is("SELECT")
        && work.tablesWritten().isEmpty()
        && !work.tablesRead().isEmpty()
        && text.scans().stream().noneMatch(scan -> scan.table().endsWith("*"))
        && work.tablesRead().stream()
            .noneMatch(
                table ->
                    evidence.isStreamedInto(table)
                        || table.endsWith("*")
                        || table.contains("INFORMATION_SCHEMA"));
  }

  private static Draft clock(Evidence evidence, Work work) {
    String function =
        work.profiles()
            .map(Profile::query)
            .filter(Objects::nonNull)
            .map(Profile.Query::cacheCulprit)
            .filter(Objects::nonNull)
            .findFirst()
            .orElseThrow();
    String sql = evidence.parsed(work) == null ? null : evidence.sql(work);
    boolean masked = sql != null && ClockRewrite.isMasked(sql);
    return Draft.about(
            work, "Take " + function + " out of " + work.name() + ", so that the cache answers it")
        .because("BigQuery never caches a query that calls " + function + ".")
        .fix(
            "Have the client pass the present, rounded down to the hour, as the TIMESTAMP parameter "
                + ClockRewrite.PARAMETER
                + ", or write it into the text, and use that in place of "
                + function
                + ". Rounding it in SQL does not help."
                + (masked
                    ? "\nThe rewritten query is not offered, because its literals are masked in the store."
                    : ""),
            sql == null || masked ? null : ClockRewrite.of(sql))
        .risk(
            "A window that ends at the present then ends up to an hour earlier, or takes in up to an hour more.");
  }

  private static Draft comment(Work work) {
    String tool =
        work.profiles()
            .filter(BY_COMMENT)
            .map(Profile::tool)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse("the client");
    return Draft.about(
            work,
            "Stop "
                + tool
                + " changing the comment on "
                + work.name()
                + ", so that the cache answers it")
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
            },
            null)
        .risk(
            "Whatever reads that comment to tell who ran the query, Querytab included, loses it.");
  }
}
