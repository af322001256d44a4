package dev.querytab.model.facts;

import java.time.Instant;

/**
 * What a capacity commitment is from some time on.
 *
 * @param plan as Google names it, such as ANNUAL or THREE_YEAR
 * @param slots zero once it has ended
 */
public record CommitmentChange(
    String adminProject,
    String location,
    String id,
    Instant at,
    Edition edition,
    String plan,
    long slots) {}
