package dev.querytab.ingest.rows;

import dev.querytab.model.facts.CapacityRange;
import java.util.List;

/** Capacity facts, with the time ranges for which they are complete. */
public record CoveredFacts<T>(List<T> facts, List<CapacityRange> ranges) {}
