package dev.querytab.googlesql.lint;

import com.google.common.base.CaseFormat;

/** A rule's wording, and its check. */
abstract class AbstractSqlRule implements SqlRule {
  private final String id =
      CaseFormat.UPPER_CAMEL.to(CaseFormat.LOWER_HYPHEN, getClass().getSimpleName());
  private final String title;
  private final RuleEffect effect;
  private final String fix;
  private final String risk;

  AbstractSqlRule(
      String title, RuleEffect effect, String change, String before, String after, String risk) {
    this.title = title;
    this.effect = effect;
    this.fix = change + "\n\n-- Before\n" + before + "\n-- After\n" + after;
    this.risk = risk;
  }

  abstract void check(LintContext query);

  @Override
  public String id() {
    return id;
  }

  @Override
  public String title() {
    return title;
  }

  @Override
  public RuleEffect effect() {
    return effect;
  }

  @Override
  public String fix() {
    return fix;
  }

  @Override
  public String risk() {
    return risk;
  }

  @Override
  public boolean needsLayouts() {
    return false;
  }

  @Override
  public String toString() {
    return id();
  }
}
