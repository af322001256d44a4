package dev.querytab.lint;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.querytab.lint.Columns.Ref;
import dev.querytab.syntax.Expr;
import dev.querytab.syntax.Operator;
import dev.querytab.syntax.Query;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows conditions from outer queries down through CTEs and subqueries to the tables. */
final class Pushdown {
  /** Each bare name is tried against each relation, so a wider join is not followed. */
  static final int MAX_RELATIONS = 50;

  private final Plan plan;
  private final Columns columns;
  private final Map<Relation, Reach> reaches = new HashMap<>();

  Pushdown(Plan plan, Layouts layouts) {
    this.plan = plan;
    this.columns = new Columns(plan.variables(), layouts);
  }

  Map<Relation, Reach> reaches() {
    for (Result result : Lists.reverse(plan.results())) {
      Reach above = Reach.common(result.readers.stream().map(this::reach).toList());
      above.certain &= result.role != Result.Role.OPEN;
      for (Block block : result.blocks) {
        block(block, above);
      }
    }
    return reaches;
  }

  private Reach reach(Relation relation) {
    return reaches.computeIfAbsent(relation, key -> new Reach());
  }

  private void block(Block block, Reach above) {
    if (block.relations.size() > MAX_RELATIONS) {
      block.relations.forEach(relation -> reach(relation).certain = false);
      return;
    }
    Conditions conditions = new Conditions(plan, columns, block, this::reach);
    conditions.read();
    boolean followed = above.certain && !Exprs.isLiteral(block.limit, "0");
    for (String column : above.columns()) {
      followed &= lower(block, above, column, conditions);
    }
    for (Expr late : Arrays.asList(block.select.having(), block.select.qualify())) {
      if (late != null) {
        conditions.doubt(late);
        for (Expr.Name name : Exprs.names(late)) {
          Expr aliased = named(block.select.items(), name.last());
          if (aliased != null) {
            conditions.doubt(aliased);
          }
        }
      }
    }
    if (block.result.role == Result.Role.TESTED) {
      block.select.items().forEach(item -> conditions.doubt(item.value()));
    }
    for (Relation relation : block.relations) {
      Reach reach = reach(relation);
      reach.certain &= followed && !relation.reshaped;
      if (relation.reshaped) {
        reach.filters.clear();
      }
    }
  }

  /** Passes on what is asked of one output column. Returns false if its source is unknown. */
  private boolean lower(Block block, Reach above, String column, Conditions conditions) {
    Block first = block.result.blocks.get(0);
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
      Subject subject = Subject.of(value, name -> true);
      if (subject == null
          || subject.reversed()
          || Exprs.within(value).stream().anyMatch(Functions::isAggregate)) {
        conditions.doubt(value);
        return true;
      }
      ref = columns.resolve(subject.name(), block);
      prunes = subject.prunes() == Subject.Prunes.YES;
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
  private static boolean letsFiltersThrough(Block block) {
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
