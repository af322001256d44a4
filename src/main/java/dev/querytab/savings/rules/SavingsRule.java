package dev.querytab.savings.rules;

import com.google.common.base.CaseFormat;

/**
 * One way to spend less. Its id is its class's name, which its test and its section in the docs
 * share.
 */
public interface SavingsRule {
  default String id() {
    return CaseFormat.UPPER_CAMEL.to(CaseFormat.LOWER_HYPHEN, getClass().getSimpleName());
  }

  /** What it looks for, as a heading. */
  String title();

  void check(RuleContext context);

  /** Whether the data shows a fix, so that to be found again is a sign that there was none. */
  default boolean seesItsFix() {
    return true;
  }
}
