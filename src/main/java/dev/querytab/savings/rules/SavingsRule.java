package dev.querytab.savings.rules;

import com.google.common.base.CaseFormat;

/**
 * Looks for one way to spend less. Its id comes from its class name, which its test and its section
 * in the docs share. Findings are stored under that id, so a rule is never renamed.
 */
public interface SavingsRule {
  default String id() {
    return CaseFormat.UPPER_CAMEL.to(CaseFormat.LOWER_HYPHEN, getClass().getSimpleName());
  }

  /** What it looks for, as a heading. */
  String title();

  void check(RuleContext context);

  /** Whether a fix stops the rule raising the finding. If not, a fixed finding never reopens. */
  default boolean seesItsFix() {
    return true;
  }

  /** Whether the fix is to stop some work, so that nothing is expected to take its place. */
  default boolean isFixedByStopping() {
    return false;
  }
}
