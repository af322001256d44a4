package dev.querytab.ingest.rows;

import dev.querytab.model.facts.CapacityRange;
import java.util.List;

/** Facts, with the times for which they are all that there are. */
public record CoveredFacts<T>(List<T> facts, List<CapacityRange> spans) {}
