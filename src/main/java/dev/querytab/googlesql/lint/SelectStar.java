package dev.querytab.googlesql.lint;

import com.google.common.collect.Lists;
import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.model.catalog.TableLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds a star whose columns all reach the user, or a new table that is more than a plain copy. */
final class SelectStar extends SqlRule {
  SelectStar() {
    super(
        "SELECT * reads every column",
        RuleEffect.BYTES,
        "Name the columns that you use: BigQuery bills for each column that it reads.",
        "SELECT * FROM shop.orders",
        "SELECT order_id, total FROM shop.orders",
        "Whatever reads the result breaks if it needs a column that you left out, and new columns no"
            + " longer appear by themselves. If every column is needed, nothing is saved.");
  }

  @Override
  void check(LintContext context) {
    // The queries whose columns are all kept. The value is true if they are only copied to a table.
    Map<QueryResult, Boolean> kept = new HashMap<>();
    for (QueryResult result : Lists.reverse(context.script.results())) {
      if (result.role == QueryResult.Role.OUTPUT || result.role == QueryResult.Role.NEW_TABLE) {
        kept.put(result, result.role == QueryResult.Role.NEW_TABLE);
      }
      Boolean copied = kept.get(result);
      if (copied == null || result.comparesRows) {
        continue;
      }
      for (SelectBlock block : result.blocks) {
        if (block.select.distinct() || block.keepsNoRows()) {
          continue;
        }
        boolean copy = copied && block.relations.size() == 1 && block.select.items().size() == 1;
        for (Expr.Star star : block.stars) {
          for (Relation read :
              star.except().isEmpty() ? block.coveredBy(star) : List.<Relation>of()) {
            if (read.input != null && !read.reshaped) {
              kept.merge(read.input, copy, Boolean::logicalAnd);
            } else if (!copy && mayHaveSeveralColumns(read, context)) {
              context.remark(
                  this,
                  star.span().start(),
                  "Every column of " + read.name + " is read.",
                  read.name,
                  worth(read, context));
            }
          }
        }
      }
    }
  }

  private static Remark.Worth worth(Relation read, LintContext context) {
    // The remark on the LIMIT has the better advice, a free preview.
    if (LimitSavesNothing.appliesTo(read, context)) {
      return Remark.Worth.UNLIKELY;
    }
    Remark.Worth worth =
        isPreview(read.block) ? NameHeuristics.ofPreview(read, context) : Remark.Worth.IF_COSTLY;
    // Without a LIMIT, even a lone star may be a view's body, whose readers pick their columns.
    return read.block.limit != null
            || (NameHeuristics.isLargeAndPublic(read) && !isLookup(read, context))
        ? worth
        : worth.onlyIfMeasured();
  }

  private static boolean isLookup(Relation read, LintContext context) {
    return context.scan(read).filters().stream()
        .anyMatch(filter -> filter.kind() == ColumnFilter.Kind.EQUALS && filter.literal());
  }

  /**
   * Whether a person seems to be previewing a table. With joins, other columns or parameters, a
   * star is most often a view or a pipeline step, which keeps every column on purpose.
   */
  private static boolean isPreview(SelectBlock block) {
    return block.result.role == QueryResult.Role.OUTPUT
        && block.result.blocks.size() == 1
        && block.relations.size() == 1
        && block.select.items().size() == 1
        && block.stars.get(0).replace().isEmpty()
        && block.expressions.stream().noneMatch(Expr.Parameter.class::isInstance);
  }

  private static boolean mayHaveSeveralColumns(Relation read, LintContext context) {
    if (read.kind != Relation.Kind.TABLE || read.reshaped) {
      return false;
    }
    TableLayout layout = context.layouts.of(read.name);
    return layout == null || layout.columns().size() != 1;
  }
}
