package dev.querytab.analysis.usage;

import dev.querytab.model.facts.Edition;

/** The reservations that share commitments and idle slots. */
public record SlotPool(String adminProject, String location, Edition edition) {}
