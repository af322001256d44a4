package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.Query;
import dev.querytab.googlesql.syntax.Statement;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/** Finds a CTE that joins or aggregates a table and is read more than once. */
final class RepeatedCte extends SqlRule {
  RepeatedCte() {
    super(
        "A CTE computed several times",
        RuleEffect.SLOTS,
        "Store it in a temporary table, or in a variable if it is one value.",
        "WITH totals AS (SELECT ...) SELECT ... FROM totals JOIN totals AS earlier ...",
        "CREATE TEMP TABLE totals AS SELECT ...;\nSELECT ... FROM totals JOIN totals AS earlier ...",
        "BigQuery sometimes computes it once already. The query becomes a script, which can have no"
            + " destination table, and on demand each read of the temporary table is billed.");
  }

  @Override
  void check(LintContext context) {
    Set<Statement> views = Collections.newSetFromMap(new IdentityHashMap<>());
    context.script.created().stream()
        .filter(create -> create.kind().endsWith("VIEW") || create.kind().endsWith("FUNCTION"))
        .forEach(views::add);
    for (QueryResult result : context.script.results()) {
      Query.Cte cte = result.cte;
      // A view cannot hold a temporary table, and BigQuery stores a recursive CTE by itself.
      if (cte != null
          && result.role == QueryResult.Role.INNER
          && result.costly
          && result.readers.size() > 1
          && !views.contains(result.statement)) {
        context.remark(
            this,
            cte.span().start(),
            "The CTE %s is read %d times, and may be computed each time."
                .formatted(cte.name(), result.readers.size()),
            null);
      }
    }
  }
}
