package dev.querytab.savings.evidence;

import dev.querytab.analysis.recurring.CostliestWork;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.recurring.WorkIds;
import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.store.Sql;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * What the work that is too cheap to examine does to each table. A rule that relies on knowing all
 * of a table's readers or writers must ask here too.
 */
public final class UnexaminedWork {
  /**
   * The use of one table. Runs are those that executed in the last 30 days.
   *
   * @param readers how many pieces of work read it
   * @param regularReaders how many of those recur
   * @param reserved whether any read was in a reservation
   * @param refreshed whether the refresh of a materialized view reads it
   * @param withoutText whether any reader has no text
   * @param rewritten whether any write does more than add rows
   * @param rebuilt whether any write replaces it whole
   */
  public record Use(
      String name,
      long readers,
      long regularReaders,
      long readRuns,
      boolean reserved,
      boolean refreshed,
      boolean withoutText,
      long writeRuns,
      boolean rewritten,
      boolean rebuilt) {
    private static final Use NONE = new Use("", 0, 0, 0, false, false, false, 0, false, false);
  }

  private final ReadSession session;
  private final CostliestWork work;
  private final Instant end;
  private final BatchCache<Use> uses = new BatchCache<>(this::load);
  private boolean staged;

  UnexaminedWork(ReadSession session, CostliestWork work, Instant end) {
    this.session = session;
    this.work = work;
    this.end = end;
  }

  /** Names the tables that may be asked about next, so that they are read together. */
  public void expect(Collection<String> tables) {
    uses.expect(tables);
  }

  public Use of(String table) {
    return work.leftOut() == 0 ? Use.NONE : Objects.requireNonNullElse(uses.get(table), Use.NONE);
  }

  private Map<String, Use> load(List<String> tables) {
    if (!staged) {
      stage();
      staged = true;
    }
    return session
        .handle()
        .createQuery("FROM unexamined_uses WHERE name IN (SELECT unnest(:names))")
        .bindArray("names", String.class, tables)
        .mapTo(Use.class)
        .collectToMap(Use::name, use -> use);
  }

  private void stage() {
    Sql.run(
        session.handle(),
        "savings/evidence/unexamined",
        Map.of(
            "<rows>", work.rest().sql(),
            "<work>", new WorkIds(session).key().sql(),
            "<end>", Sql.literal(end),
            "<recurring_days>", String.valueOf(RunRate.RECURRING_DAYS),
            "<refresh>", Sql.literal(JobGroup.VIEW_REFRESH),
            "<executed>", is(billing -> !billing.failed() && !billing.cacheHit()),
            "<reserved>", is(BillingClass::reserved),
            "<load>", is(billing -> "LOAD".equals(billing.facts().jobType()))));
  }

  private String is(Predicate<BillingClass> test) {
    return session.sql().isKind(kind -> test.test(kind.billing()));
  }
}
