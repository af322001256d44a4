package dev.querytab.model.facts;

import java.time.Instant;

/**
 * The state of a capacity commitment from one change until the next.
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
