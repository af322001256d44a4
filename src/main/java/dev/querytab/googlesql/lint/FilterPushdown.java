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

  private final BoundScript plan;
  private final ColumnResolver columns;
  private final Map<Relation, AppliedConditions> reaches = new HashMap<>();

  FilterPushdown(BoundScript plan, TableLayouts layouts) {
    this.plan = plan;
    this.columns = new ColumnResolver(plan.variables(), layouts);
  }

  Map<Relation, AppliedConditions> reaches() {
    for (QueryResult result : Lists.reverse(plan.results())) {
      AppliedConditions above =
          AppliedConditions.common(result.readers.stream().map(this::reach).toList());
      above.certain &= result.role != QueryResult.Role.OPEN;
      for (SelectBlock block : result.blocks) {
        block(block, above);
      }
    }
    return reaches;
  }

  private AppliedConditions reach(Relation relation) {
    return reaches.computeIfAbsent(relation, key -> new AppliedConditions());
  }

  private void block(SelectBlock block, AppliedConditions above) {
    if (block.relations.size() > MAX_RELATIONS) {
      block.relations.forEach(relation -> reach(relation).certain = false);
      return;
    }
    ConditionReader conditions = new ConditionReader(plan, columns, block, this::reach);
    conditions.read();
    boolean followed = above.certain && !Expressions.isLiteral(block.limit, "0");
    for (String column : above.columns()) {
      followed &= lower(block, above, column, conditions);
    }
    for (Expr late : Arrays.asList(block.select.having(), block.select.qualify())) {
      if (late != null) {
        conditions.doubt(late);
        for (Expr.Name name : Expressions.names(late)) {
          Expr aliased = named(block.select.items(), name.last());
          if (aliased != null) {
            conditions.doubt(aliased);
          }
        }
      }
    }
    if (block.result.role == QueryResult.Role.TESTED) {
      block.select.items().forEach(item -> conditions.doubt(item.value()));
    }
    for (Relation relation : block.relations) {
      AppliedConditions reach = reach(relation);
      reach.certain &= followed && !relation.reshaped;
      if (relation.reshaped) {
        reach.filters.clear();
      }
    }
  }

  /** Passes on what is asked of one output column. Returns false if its source is unknown. */
  private boolean lower(
      SelectBlock block, AppliedConditions above, String column, ConditionReader conditions) {
    SelectBlock first = block.result.blocks.get(0);
    List<Query.Item> items = block.select.items();
    Expr value = named(items, column);
    if (block.select.valueTable()) {
      return false;
    }
    if (block != first && !block.result.matchesByName) {
      List<Query.Item> heads = first.select.items();
      int position = Iterators.indexOf(heads.iterator(), head -> column.equals(head.name()));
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
          || Expressions.within(value).stream().anyMatch(BuiltInFunctions::isAggregate)) {
        conditions.doubt(value);
        return true;
      }
      ref = columns.resolve(subject.name(), block);
      prunes = subject.prunes() == FilteredColumn.Prunes.YES;
    }
    if (above.periods.contains(column) && letsFiltersThrough(block)) {
      ref.owners().forEach(source -> reach(source).periods.add(ref.column()));
    }
    Relation owner = ref.owner();
    if (prunes && owner != null && ref.whole() && letsFiltersThrough(block)) {
      reach(owner).inherit(above, column, ref.column());
    } else {
      conditions.doubt(ref);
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
