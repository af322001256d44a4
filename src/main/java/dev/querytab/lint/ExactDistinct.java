package dev.querytab.lint;

import com.google.common.collect.Lists;
import dev.querytab.syntax.Expr;
import dev.querytab.syntax.Query;
import dev.querytab.syntax.Statement;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/** COUNT(DISTINCT) over a table, as a figure to report. */
final class ExactDistinct extends Rule {
  ExactDistinct() {
    super(
        "An exact distinct count",
        Effect.SLOTS,
        "Where an estimate will do, use APPROX_COUNT_DISTINCT.",
        "SELECT COUNT(DISTINCT customer_id) FROM shop.orders",
        "SELECT APPROX_COUNT_DISTINCT(customer_id) FROM shop.orders",
        "The count becomes an estimate. Keep it exact for invoices, audits and tests of uniqueness.");
  }

  @Override
  void check(Inspection query) {
    Set<Result> tested = tested(query.plan);
    for (Block block : query.plan.blocks()) {
      if (!block.aggregates || !block.hasTableSizedInput() || tested.contains(block.result)) {
        continue;
      }
      Set<String> compared = compared(block);
      for (Query.Item item : block.select.items()) {
        if (item.value() instanceof Expr.Call call
            && call.function().equals("COUNT")
            && call.distinct()
            && !call.windowed()
            && !compared.contains(item.alias())) {
          Relation source = block.largeSource();
          query.remark(
              this,
              call.span().start(),
              "COUNT(DISTINCT) over "
                  + source.name
                  + " is exact, which is slower than an estimate.",
              source.realTable());
          break;
        }
      }
    }
  }

  /** Queries that feed a subquery, an ASSERT or an ERROR(), where an estimate would be wrong. */
  private static Set<Result> tested(Plan plan) {
    Set<Result> tested = new HashSet<>();
    for (Result result : Lists.reverse(plan.results())) {
      if (result.role == Result.Role.TESTED
          || (result.role == Result.Role.CONSUMED && result.enclosing != null)
          || (result.statement instanceof Statement.Other other && !other.verb().equals("EXPORT"))
          || result.readers.stream().anyMatch(reader -> tested.contains(reader.block.result))
          || result.blocks.stream()
              .flatMap(Block::calls)
              .anyMatch(call -> call.function().equals("ERROR"))) {
        tested.add(result);
      }
    }
    return tested;
  }

  /** The names that this block or its readers test for equality or size. */
  private static Set<String> compared(Block block) {
    Set<String> names = new HashSet<>();
    Stream.concat(Stream.of(block), block.result.readers.stream().map(reader -> reader.block))
        .flatMap(user -> user.expressions.stream())
        .filter(expr -> expr instanceof Expr.Operation operation && operation.operator().compares())
        .forEach(test -> Exprs.names(test).forEach(name -> names.add(name.last())));
    return names;
  }
}
