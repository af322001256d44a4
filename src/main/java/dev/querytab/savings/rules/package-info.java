/**
 * The savings rules, one class each, and the findings that they raise.
 *
 * <p>{@code SavingsRules} lists every {@code SavingsRule}, and {@code RuleRunner} runs them. A rule
 * reads its {@code RuleContext}, describes each {@code Finding} with a {@code FindingBuilder}, and
 * reports what it could not check. A finding's saving is a list of {@code SavingClaim}s, so that
 * overlaps can be left out of the total, and its {@code WatchedSpend} is what is measured after a
 * fix. Statements that move or delete data come from {@code GuardedScripts}.
 */
@NullMarked
package dev.querytab.savings.rules;

import org.jspecify.annotations.NullMarked;
