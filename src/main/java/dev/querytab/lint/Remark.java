package dev.querytab.lint;

import org.jspecify.annotations.Nullable;

/** What a rule says about one place in a query, in one sentence that quotes no literal. */
public record Remark(SqlRule rule, int line, String message, @Nullable String table) {}
