package dev.querytab.ledger;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives a name, such as a team's, to the jobs that meet all its conditions. An empty list is no
 * condition; users and projects may hold the wildcard *.
 *
 * @param name null to take the name from the label's value
 */
public record NamingRule(
    @Nullable String name, List<String> users, List<String> projects, @Nullable LabelMatch label) {}
