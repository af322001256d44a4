package dev.querytab.googlesql.lint;

import com.google.common.base.CaseFormat;

/**
 * A check on the text of a query, with the advice that goes with it. Each subclass is listed in
 * {@link SqlRules}. Its class name gives its id, which is stored, so it must not be renamed.
 */
public abstract class SqlRule {
  private final String id =
      CaseFormat.UPPER_CAMEL.to(CaseFormat.LOWER_HYPHEN, getClass().getSimpleName());
  private final String title;
  private final RuleEffect effect;
  private final String fix;
  private final String risk;

  SqlRule(
      String title, RuleEffect effect, String change, String before, String after, String risk) {
    this.title = title;
    this.effect = effect;
    this.fix = change + "\n\n-- Before\n" + before + "\n-- After\n" + after;
    this.risk = risk;
  }

  /** Adds a remark to the context for each place where the rule applies. */
  abstract void check(LintContext context);

  /** In kebab case, such as select-star. */
  public String id() {
    return id;
  }

  public String title() {
    return title;
  }

  public RuleEffect effect() {
    return effect;
  }

  /** The change to make: a sentence, an empty line, then SQL before and after. */
  public String fix() {
    return fix;
  }

  /** What could go wrong with the fix. */
  public String risk() {
    return risk;
  }

  /** Whether the rule can say nothing about a table whose layout is unknown. */
  public boolean needsLayouts() {
    return false;
  }

  @Override
  public String toString() {
    return id();
  }
}
