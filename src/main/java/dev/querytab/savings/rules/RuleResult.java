package dev.querytab.savings.rules;

import java.util.List;

/**
 * What one rule found in one review.
 *
 * @param leftOut how many smaller findings were over the rule's limit
 * @param gaps sentences on what it could not check
 */
public record RuleResult(
    String rule, String title, List<Finding> findings, int leftOut, List<String> gaps) {}
