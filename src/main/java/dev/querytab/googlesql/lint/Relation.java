package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.FromItem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One input of a SELECT: a table, a CTE, a subquery, an array or a table function. */
final class Relation {
  enum Kind {
    TABLE,
    TEMPORARY_TABLE,
    /** A CTE or a subquery. */
    QUERY,
    ARRAY,
    /** A table function, metadata or a recursive reference. */
    OTHER
  }

  final SelectBlock block;
  final FromItem source;
  final Kind kind;

  /** The name to show in a message. */
  final String name;

  final @Nullable QueryResult input;

  /** Whether PIVOT, TABLESAMPLE or the like is applied to it before the SELECT reads it. */
  boolean reshaped;

  /** The queries that have filled it, if the script made this table. */
  @Nullable List<QueryResult> filledBy;

  Relation(
      SelectBlock block, FromItem source, Kind kind, String name, @Nullable QueryResult input) {
    this.block = block;
    this.source = source;
    this.kind = kind;
    this.name = name;
    this.input = input;
  }

  int offset() {
    return source.span().start();
  }

  @Nullable String realTable() {
    return kind == Kind.TABLE ? name : null;
  }

  boolean stored() {
    return kind == Kind.TABLE || kind == Kind.TEMPORARY_TABLE;
  }

  boolean wildcard() {
    return kind == Kind.TABLE && name.endsWith("*");
  }

  boolean timeTravels() {
    return source instanceof FromItem.Table table && table.asOf() != null;
  }

  boolean readsTable() {
    return stored() || (input != null && input.readsTable);
  }

  /** Whether it may have as many rows as a stored table. */
  boolean tableSized() {
    List<QueryResult> sources = sources();
    return !reshaped
        && (sources == null
            ? stored()
            : sources.stream().anyMatch(rows -> rows.largeSource != null));
  }

  /** The queries that its rows come from; null if the text does not show them. */
  @Nullable List<QueryResult> sources() {
    return input == null ? filledBy : List.of(input);
  }

  /** The table that makes this one table-sized. */
  Relation largeSource() {
    return input == null || input.largeSource == null ? this : input.largeSource;
  }
}
