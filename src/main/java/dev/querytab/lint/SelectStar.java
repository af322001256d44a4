package dev.querytab.lint;

import com.google.common.collect.Lists;
import dev.querytab.catalog.TableLayout;
import dev.querytab.syntax.Expr;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A star whose columns all reach the user, or a table that is more than a copy. */
final class SelectStar extends Rule {
  SelectStar() {
    super(
        "SELECT * reads every column",
        Effect.BYTES,
        "Name the columns that you use: BigQuery bills for each column that it reads.",
        "SELECT * FROM shop.orders",
        "SELECT order_id, total FROM shop.orders",
        "Whatever reads the result breaks if it needs a column that you left out, and new columns no"
            + " longer appear by themselves. If every column is needed, nothing is saved.");
  }

  @Override
  void check(Inspection query) {
    // For each query whose every column is kept: whether it is only copied so far.
    Map<Result, Boolean> kept = new HashMap<>();
    for (Result result : Lists.reverse(query.plan.results())) {
      if (result.role == Result.Role.OUTPUT || result.role == Result.Role.NEW_TABLE) {
        kept.put(result, result.role == Result.Role.NEW_TABLE);
      }
      Boolean copied = kept.get(result);
      if (copied == null || result.comparesRows) {
        continue;
      }
      for (Block block : result.blocks) {
        if (block.select.distinct() || block.keepsNoRows()) {
          continue;
        }
        boolean copy = copied && block.relations.size() == 1 && block.select.items().size() == 1;
        for (Expr.Star star : block.stars) {
          for (Relation read :
              star.except().isEmpty() ? block.coveredBy(star) : List.<Relation>of()) {
            if (read.input != null && !read.reshaped) {
              kept.merge(read.input, copy, Boolean::logicalAnd);
            } else if (!copy && isWide(read, query)) {
              query.remark(
                  this,
                  star.span().start(),
                  "Every column of " + read.name + " is read.",
                  read.name,
                  worth(read, query));
            }
          }
        }
      }
    }
  }

  private static Remark.Worth worth(Relation read, Inspection query) {
    // The remark on the LIMIT has the better advice, a free preview.
    if (LimitSavesNothing.appliesTo(read, query)) {
      return Remark.Worth.UNLIKELY;
    }
    Remark.Worth worth = isLook(read.block) ? Guesses.ofLook(read, query) : Remark.Worth.IF_COSTLY;
    // Without a LIMIT, even a lone star may be a view's body, whose readers pick their columns.
    return read.block.limit != null || (Guesses.isLargeAndPublic(read) && !isLookup(read, query))
        ? worth
        : worth.onceMeasured();
  }

  private static boolean isLookup(Relation read, Inspection query) {
    return query.scan(read).filters().stream()
        .anyMatch(filter -> filter.kind() == ColumnFilter.Kind.EQUALS && filter.literal());
  }

  /**
   * Someone's look at a table. With joins, other columns or parameters, a star is most often the
   * body of a view or a step of a pipeline, which keeps every column on purpose.
   */
  private static boolean isLook(Block block) {
    return block.result.role == Result.Role.OUTPUT
        && block.result.blocks.size() == 1
        && block.relations.size() == 1
        && block.select.items().size() == 1
        && block.stars.get(0).replace().isEmpty()
        && block.expressions.stream().noneMatch(Expr.Parameter.class::isInstance);
  }

  private static boolean isWide(Relation read, Inspection query) {
    if (read.kind != Relation.Kind.TABLE || read.reshaped) {
      return false;
    }
    TableLayout layout = query.layouts.of(read.name);
    return layout == null || layout.columns().size() != 1;
  }
}
