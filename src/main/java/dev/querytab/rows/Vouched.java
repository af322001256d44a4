package dev.querytab.rows;

import dev.querytab.ledger.CapacitySpan;
import java.util.List;

/** Facts, with the times for which they are all that there are. */
public record Vouched<T>(List<T> facts, List<CapacitySpan> spans) {}
