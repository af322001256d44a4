package dev.querytab.usage;

import dev.querytab.ledger.Edition;

/** The reservations that share commitments and idle slots. */
public record Pool(String adminProject, String location, Edition edition) {}
