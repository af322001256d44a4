package dev.querytab.googlesql.lint;

/** A check on the text of a query. */
public interface SqlRule {
  /** In kebab case, such as select-star. */
  String id();

  String title();

  RuleEffect effect();

  /** The change to make: a sentence, an empty line, then SQL before and after. */
  String fix();

  /** What could go wrong. */
  String risk();

  /** Whether the rule can say nothing about a table whose layout is unknown. */
  boolean needsLayouts();
}
