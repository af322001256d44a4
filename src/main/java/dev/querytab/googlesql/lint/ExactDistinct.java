package dev.querytab.googlesql.lint;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Query;
import dev.querytab.googlesql.syntax.Statement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds COUNT(DISTINCT) over a table where the count is only reported, so an estimate may do. */
final class ExactDistinct extends SqlRule {
  ExactDistinct() {
    super(
        "An exact distinct count",
        RuleEffect.SLOTS,
        "Where an estimate will do, use APPROX_COUNT_DISTINCT.",
        "SELECT COUNT(DISTINCT customer_id) FROM shop.orders",
        "SELECT APPROX_COUNT_DISTINCT(customer_id) FROM shop.orders",
        "The count becomes an estimate. Keep it exact for invoices, audits and tests of uniqueness.");
  }

  @Override
  void check(LintContext context) {
    Set<QueryResult> tested = needingExactCounts(context.script);
    Map<QueryResult, Set<String>> comparedByReaders = new HashMap<>();
    for (SelectBlock block : context.script.blocks()) {
      if (!block.aggregates
          || !block.hasTableSizedInput()
          || tested.contains(block.result)
          || groupsById(block)) {
        continue;
      }
      Expr having = block.select.having();
      if (having != null && Expressions.contains(having, ExactDistinct::isExactCount)) {
        continue;
      }
      Set<String> compared =
          Sets.union(
              compared(Stream.of(block)),
              comparedByReaders.computeIfAbsent(
                  block.result,
                  result -> compared(result.readers.stream().map(reader -> reader.block))));
      for (Query.Item item : block.select.items()) {
        if (isExactCount(item.value()) && !compared.contains(item.alias())) {
          Relation source = block.largeSource();
          String message =
              "COUNT(DISTINCT) over "
                  + source.name
                  + " is exact, which is slower than an estimate.";
          context.remark(this, item.value().span().start(), message, source.realTable());
          break;
        }
      }
    }
  }

  /** Grouped by an id, each group has few values, which cost no more to count than to estimate. */
  private static boolean groupsById(SelectBlock block) {
    return Stream.concat(
            block.select.groupBy().stream(), block.select.items().stream().map(Query.Item::value))
        .anyMatch(key -> key instanceof Expr.Name name && NameHeuristics.isId(name.last()));
  }

  private static boolean isExactCount(Expr expr) {
    return expr instanceof Expr.Call call
        && call.function().equals("COUNT")
        && call.distinct()
        && !call.windowed();
  }

  /** Queries that feed a subquery, an ASSERT or an ERROR(), where an estimate would be wrong. */
  private static Set<QueryResult> needingExactCounts(BoundScript script) {
    Set<QueryResult> tested = new HashSet<>();
    for (QueryResult result : Lists.reverse(script.results())) {
      if (result.role == QueryResult.Role.TESTED
          || (result.role == QueryResult.Role.CONSUMED && result.enclosing != null)
          || (result.statement instanceof Statement.Other other && !other.verb().equals("EXPORT"))
          || result.readers.stream().anyMatch(reader -> tested.contains(reader.block.result))
          || result.blocks.stream()
              .flatMap(SelectBlock::calls)
              .anyMatch(call -> call.function().equals("ERROR"))) {
        tested.add(result);
      }
    }
    return tested;
  }

  /** The names that these blocks test for equality or size. */
  private static Set<String> compared(Stream<SelectBlock> blocks) {
    Set<String> names = new HashSet<>();
    blocks
        .flatMap(block -> block.expressions.stream())
        .filter(expr -> expr instanceof Expr.Operation operation && operation.operator().compares())
        .forEach(test -> Expressions.names(test).forEach(name -> names.add(name.last())));
    return names;
  }
}
