package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Statement;

/** Finds a single query that could be answered from the cache, but for a CURRENT_ function. */
final class ClockDefeatsCache extends SqlRule {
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
  void check(LintContext context) {
    BoundScript script = context.script;
    Expr.Call clock = script.calls().filter(BuiltInFunctions::isClock).findFirst().orElse(null);
    if (clock != null
        && script.statements().size() == 1
        && script.statements().get(0) instanceof Statement.Read
        && !script.tables().isEmpty()
        && script.tables().stream().noneMatch(Relation::wildcard)
        && script.calls().noneMatch(BuiltInFunctions::isRandom)) {
      String message =
          clock.function() + "() keeps the result out of the cache, so every run is billed.";
      context.remark(this, clock.span().start(), message, null, Remark.Worth.UNLIKELY);
    }
  }
}
