package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.Query;
import dev.querytab.googlesql.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One query of a bound script, with all its UNION branches, and how its rows are used. */
final class QueryResult {
  enum Role {
    /** Returned to the user. */
    OUTPUT,
    /** Stored by CREATE TABLE. */
    NEW_TABLE,
    INSERTED,
    /** The rows that UPDATE, DELETE or MERGE finds. */
    CHANGED,
    /** Used where order may matter: an export, a loop, an ARRAY or scalar subquery. */
    CONSUMED,
    /** The subquery of IN or EXISTS. */
    TESTED,
    /** A CTE or a subquery in FROM. */
    INNER,
    /** Read in ways that the text does not show: a view, a table function, a recursion. */
    OPEN
  }

  final Statement statement;
  final List<SelectBlock> blocks = new ArrayList<>();
  final List<Relation> readers = new ArrayList<>();

  /** The query, and those in parentheses that it is made of. */
  final List<Query> queries = new ArrayList<>();

  Role role;
  Query.@Nullable Cte cte;

  /** For a subquery in an expression, the query around it. */
  @Nullable QueryResult enclosing;

  boolean complete;

  /** Whether a set operation other than UNION ALL compares whole rows. */
  boolean comparesRows;

  boolean matchesByName;

  /** Whether any table feeds it. */
  boolean readsTable;

  /** A table that feeds it with no aggregation or LIMIT between, so that it may be as large. */
  @Nullable Relation largeSource;

  /** Whether a table is joined, aggregated or windowed on the way to it. */
  boolean costly;

  QueryResult(Statement statement, Role role) {
    this.statement = statement;
    this.role = role;
  }

  /** Derives the flags from its completed inputs, so a long chain of CTEs needs no recursion. */
  void complete() {
    complete = true;
    for (SelectBlock block : blocks) {
      readsTable |= block.readsTable();
      if (largeSource == null && block.tableSized()) {
        largeSource = block.largeSource();
      }
      costly |= block.costly();
    }
  }
}
