package dev.querytab.googlesql.lint;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.querytab.googlesql.lint.ColumnResolver.Ref;
import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Operator;
import dev.querytab.googlesql.syntax.Query;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows conditions from outer queries down through CTEs and subqueries to the tables. */
final class FilterPushdown {
  /** Each bare name is tried against each relation, so a wider join is not followed. */
  static final int MAX_RELATIONS = 50;

  private final BoundScript script;
  private final ColumnResolver columns;
  private final Map<Relation, AppliedConditions> conditionsByRelation = new HashMap<>();

  FilterPushdown(BoundScript script, TableLayouts layouts) {
    this.script = script;
    this.columns = new ColumnResolver(script.variables(), layouts);
  }

  Map<Relation, AppliedConditions> run() {
    for (QueryResult result : Lists.reverse(script.results())) {
      AppliedConditions fromReaders =
          AppliedConditions.common(result.readers.stream().map(this::conditionsOf).toList());
      fromReaders.certain &= result.role != QueryResult.Role.OPEN;
      for (SelectBlock block : result.blocks) {
        visit(block, fromReaders);
      }
    }
    return conditionsByRelation;
  }

  private AppliedConditions conditionsOf(Relation relation) {
    return conditionsByRelation.computeIfAbsent(relation, key -> new AppliedConditions());
  }

  private void visit(SelectBlock block, AppliedConditions fromReaders) {
    if (block.relations.size() > MAX_RELATIONS) {
      block.relations.forEach(relation -> conditionsOf(relation).certain = false);
      return;
    }
    ConditionReader conditions = new ConditionReader(script, columns, block, this::conditionsOf);
    conditions.read();
    boolean followed = fromReaders.certain && !Expressions.isLiteral(block.limit, "0");
    for (String column : fromReaders.columns()) {
      followed &= pushDown(block, fromReaders, column, conditions);
    }
    for (Expr postFilter : Arrays.asList(block.select.having(), block.select.qualify())) {
      if (postFilter != null) {
        conditions.markUnsure(postFilter);
        for (Expr.Name name : Expressions.names(postFilter)) {
          Expr aliased = named(block.select.items(), name.last());
          if (aliased != null) {
            conditions.markUnsure(aliased);
          }
        }
      }
    }
    if (block.result.role == QueryResult.Role.TESTED) {
      block.select.items().forEach(item -> conditions.markUnsure(item.value()));
    }
    for (Relation relation : block.relations) {
      AppliedConditions applied = conditionsOf(relation);
      applied.certain &= followed && !relation.reshaped;
      if (relation.reshaped) {
        applied.filters.clear();
      }
    }
  }

  /** Pushes the conditions on an output column to its source; false if the source is unknown. */
  private boolean pushDown(
      SelectBlock block, AppliedConditions fromReaders, String column, ConditionReader conditions) {
    SelectBlock first = block.result.blocks.get(0);
    List<Query.Item> items = block.select.items();
    Expr value = named(items, column);
    if (block.select.valueTable()) {
      return false;
    }
    if (block != first && !block.result.matchesByName) {
      List<Query.Item> firstItems = first.select.items();
      int position = Iterators.indexOf(firstItems.iterator(), head -> column.equals(head.name()));
      if (!first.stars.isEmpty() || !block.stars.isEmpty() || position >= items.size()) {
        return false;
      }
      value = position < 0 ? null : items.get(position).value();
    }
    List<Relation> starred = new ArrayList<>();
    for (Expr.Star star : block.stars) {
      value = value == null ? named(star.replace(), column) : value;
      if (!star.except().contains(column)) {
        starred.addAll(block.coveredBy(star));
      }
    }
    Ref ref;
    boolean prunes = true;
    if (value == null) {
      ref = columns.among(column, starred, true);
    } else {
      FilteredColumn subject = FilteredColumn.of(value, name -> true);
      if (subject == null
          || subject.reversed()
          || Expressions.contains(value, BuiltInFunctions::isAggregate)) {
        conditions.markUnsure(value);
        return true;
      }
      ref = columns.resolve(subject.name(), block);
      prunes = subject.prunes() == FilteredColumn.Prunes.YES;
    }
    if (fromReaders.periodColumns.contains(column) && letsFiltersThrough(block)) {
      ref.owners().forEach(source -> conditionsOf(source).periodColumns.add(ref.column()));
    }
    Relation owner = ref.owner();
    if (prunes && owner != null && ref.whole() && letsFiltersThrough(block)) {
      conditionsOf(owner).inherit(fromReaders, column, ref.column());
    } else {
      conditions.markUnsure(ref);
    }
    return true;
  }

  /** Under GROUP BY a bare column is a key, and a filter on a key may run before the grouping. */
  private static boolean letsFiltersThrough(SelectBlock block) {
    return block.limit == null
        && !block.windowed
        && !block.result.comparesRows
        && block.select.groupBy().stream().noneMatch(key -> key.is(Operator.GROUPING_SETS));
  }

  private static @Nullable Expr named(List<Query.Item> items, String column) {
    for (Query.Item item : items) {
      if (column.equals(item.name())) {
        return item.value();
      }
    }
    return null;
  }
}
