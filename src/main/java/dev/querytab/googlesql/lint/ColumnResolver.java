package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.model.catalog.TableLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Resolves a name in an expression to a column of a relation, or to a variable. */
record ColumnResolver(Set<String> variables, TableLayouts layouts) {
  static final String TABLE_SUFFIX = "_table_suffix";
  static final Set<String> PSEUDOCOLUMNS = Set.of(TABLE_SUFFIX, "_partitiontime", "_partitiondate");

  /** A name, and the relations that may have its column. A field inside a column is not whole. */
  record Ref(String column, List<Relation> owners, Kind kind, boolean whole) {
    /** The one relation that has the column, if it is a column at all. */
    @Nullable Relation owner() {
      return owners.size() == 1 && (kind == Kind.COLUMN || kind == Kind.COLUMN_OR_VARIABLE)
          ? owners.get(0)
          : null;
    }
  }

  /** The text of a script's child job lacks the DECLAREs, so any bare name may be a variable. */
  enum Kind {
    COLUMN,
    COLUMN_OR_VARIABLE,
    VARIABLE,
    /** The name may belong to an enclosing query. */
    OUTER
  }

  /** Whether a relation has a column. */
  private enum Has {
    YES,
    NO,
    MAYBE
  }

  Ref resolve(Expr.Name name, SelectBlock block) {
    List<String> path = name.path();
    String first = path.get(0);
    Relation aliased = block.inScope(first);
    if (aliased != null && (path.size() > 1 || aliased.kind == Relation.Kind.ARRAY)) {
      String column = path.get(Math.min(1, path.size() - 1));
      return aliased.block == block
          ? new Ref(column, List.of(aliased), Kind.COLUMN, path.size() <= 2)
          : new Ref(column, List.of(), Kind.OUTER, false);
    }
    Ref ref = among(first, block.relations, path.size() == 1);
    if (ref.kind() == Kind.COLUMN) {
      return ref;
    }
    if (variables.contains(first) || block.hasParameter(first)) {
      return new Ref(first, ref.owners(), Kind.VARIABLE, ref.whole());
    }
    return block.correlated ? new Ref(first, ref.owners(), Kind.OUTER, ref.whole()) : ref;
  }

  /** If one relation is known to have a column, no other can: BigQuery would call it ambiguous. */
  Ref among(String column, List<Relation> relations, boolean whole) {
    List<Relation> known = new ArrayList<>();
    List<Relation> possible = new ArrayList<>();
    for (Relation relation : relations) {
      Has has = has(relation, column);
      if (has != Has.NO) {
        (has == Has.YES ? known : possible).add(relation);
      }
    }
    if (!known.isEmpty()) {
      return new Ref(column, known, Kind.COLUMN, whole);
    }
    return new Ref(
        column, possible, possible.isEmpty() ? Kind.VARIABLE : Kind.COLUMN_OR_VARIABLE, whole);
  }

  boolean holdsTime(Ref ref) {
    return ref.owners().stream()
        .filter(owner -> owner.kind == Relation.Kind.TABLE)
        .map(owner -> layouts.of(owner.name))
        .anyMatch(layout -> layout != null && layout.holdsTime(ref.column()));
  }

  private Has has(Relation relation, String column) {
    if (relation.reshaped) {
      return Has.MAYBE;
    }
    if (relation.input != null) {
      SelectBlock first = relation.input.blocks.get(0);
      if (first.outputNames.contains(column)) {
        return Has.YES;
      }
      boolean open =
          !first.stars.isEmpty() || first.select.valueTable() || relation.input.matchesByName;
      return open && !PSEUDOCOLUMNS.contains(column) ? Has.MAYBE : Has.NO;
    }
    if (column.equals(TABLE_SUFFIX)) {
      return relation.wildcard() ? Has.YES : Has.NO;
    }
    if (relation.kind != Relation.Kind.TABLE) {
      return PSEUDOCOLUMNS.contains(column) ? Has.NO : Has.MAYBE;
    }
    TableLayout layout = layouts.of(relation.name);
    if (layout == null) {
      return Has.MAYBE;
    }
    if (PSEUDOCOLUMNS.contains(column)) {
      return TableLayout.INGESTION_TIME.equals(layout.partitionColumn()) ? Has.YES : Has.NO;
    }
    if (column.equals(layout.partitionColumn()) || layout.typeOf(column) != null) {
      return Has.YES;
    }
    return layout.columns().isEmpty() ? Has.MAYBE : Has.NO;
  }
}
