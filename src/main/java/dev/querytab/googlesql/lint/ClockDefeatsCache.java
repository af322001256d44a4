package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Statement;
import java.util.List;

/** A lone query that could be answered from the cache, but for a call of the clock. */
final class ClockDefeatsCache extends AbstractSqlRule {
  ClockDefeatsCache() {
    super(
        "The clock keeps the result out of the cache",
        RuleEffect.BYTES,
        "If the query runs more often than its tables change, have its caller pass the time, rounded to the hour or the day.",
        "WHERE created_at > CURRENT_TIMESTAMP() - INTERVAL 1 DAY",
        "WHERE created_at > @this_hour - INTERVAL 1 DAY",
        "The period then moves in steps. A write to any of its tables still empties the cache.");
  }

  /** The same id as the savings rule that prices this fault. */
  @Override
  public String id() {
    return "cache-defeated";
  }

  @Override
  void check(LintContext query) {
    BoundScript plan = query.plan;
    List<Expr.Call> calls =
        plan.expressions().stream()
            .filter(Expr.Call.class::isInstance)
            .map(Expr.Call.class::cast)
            .toList();
    if (plan.statements().size() == 1
        && plan.statements().get(0) instanceof Statement.Read
        && !plan.tables().isEmpty()
        && plan.tables().stream().noneMatch(Relation::wildcard)
        && calls.stream().noneMatch(BuiltInFunctions::isRandom)) {
      calls.stream()
          .filter(BuiltInFunctions::isClock)
          .findFirst()
          .ifPresent(
              clock ->
                  query.remark(
                      this,
                      clock.span().start(),
                      clock.function()
                          + "() keeps the result out of the cache, so every run is billed.",
                      null,
                      Remark.Worth.UNLIKELY));
    }
  }
}
