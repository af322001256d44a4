package dev.querytab.googlesql.lint;

import java.util.List;

/**
 * A query that an incremental materialized view could serve.
 *
 * @param groupedBy the view's keys: a column's name in lower case, or an expression as written
 * @param definition the SELECT for CREATE MATERIALIZED VIEW
 */
public record Aggregation(String table, List<String> groupedBy, String definition) {}
