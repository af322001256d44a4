package dev.querytab.googlesql.syntax;

/** What an {@link Expr.Operation} does with its operands. */
public enum Operator {
  OR,
  AND,
  NOT,
  EQUAL,
  NOT_EQUAL,
  LESS,
  LESS_OR_EQUAL,
  GREATER,
  GREATER_OR_EQUAL,
  BETWEEN,
  /** The value, then a list of values or one subquery. */
  IN,
  IN_UNNEST,
  LIKE,
  /** IS NULL, IS TRUE, IS DISTINCT FROM and the like. */
  IS,
  /** A chain of arithmetic, bitwise or concatenation operators of one precedence, or a sign. */
  ARITHMETIC,
  /** A field of a struct, or an element of an array. */
  ACCESS,
  /** Conditions and results in turn. */
  CASE,
  /** The value, then candidates and results in turn. */
  CASE_OF_VALUE,
  INTERVAL,
  ARRAY,
  STRUCT,
  /** ROLLUP, CUBE or GROUPING SETS. */
  GROUPING_SETS,
  /** WITH(name AS value, ..., result). */
  WITH;

  /** Whether it is one of the tests from EQUAL to IN_UNNEST. */
  public boolean compares() {
    return compareTo(EQUAL) >= 0 && compareTo(IN_UNNEST) <= 0;
  }
}
