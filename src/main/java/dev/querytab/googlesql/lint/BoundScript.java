package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Query;
import dev.querytab.googlesql.syntax.Statement;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A script with its names bound. What is never run, such as an unused CTE, is left out.
 *
 * @param results each before any that reads it
 * @param tables the references to real tables, in the order of the text
 * @param variables the script's variables and its procedures' parameters
 * @param expressions all of the script's, in the order of the text
 */
record BoundScript(
    List<Statement> statements,
    List<QueryResult> results,
    List<SelectBlock> blocks,
    List<Relation> tables,
    Map<Query, QueryResult> resultOf,
    Set<String> variables,
    List<Statement.Create> created,
    List<Expr> expressions) {}
