package dev.querytab.savings.rules;

import java.util.List;

/**
 * What came of one rule.
 *
 * @param leftOut how many smaller findings there were besides
 * @param gaps sentences on what it could not check
 */
public record RuleResult(
    String rule, String title, List<Finding> findings, int leftOut, List<String> gaps) {}
