package dev.querytab.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.util.List;

/** What an estate's jobs truly add up to. A script adds nothing to its statements. */
record Totals(long jobs, long bytes, long slotMs, long cacheHits, long onDemandBytes) {
  private static final BigDecimal USD_PER_BYTE =
      new BigDecimal("6.25").divide(BigDecimal.valueOf(1L << 40));

  /** Adds up rows as they are made, on any thread. */
  static final class Counter {
    private Totals totals = new Totals(0, 0, 0, 0, 0);

    synchronized ObjectNode count(ObjectNode row) {
      if (!row.get("statement_type").asText().equals("SCRIPT")) {
        long bytes = row.get("total_bytes_billed").asLong();
        long slotMs = row.get("total_slot_ms").asLong();
        long onDemand = row.hasNonNull("reservation_id") ? 0 : bytes;
        totals = totals.plus(new Totals(1, bytes, slotMs, row.get("cache_hit").asInt(), onDemand));
      }
      return row;
    }

    synchronized Totals get() {
      return totals;
    }
  }

  static Totals of(List<ObjectNode> rows) {
    Counter counter = new Counter();
    rows.forEach(counter::count);
    return counter.get();
  }

  Totals plus(Totals other) {
    return new Totals(
        jobs + other.jobs,
        bytes + other.bytes,
        slotMs + other.slotMs,
        cacheHits + other.cacheHits,
        onDemandBytes + other.onDemandBytes);
  }

  /**
   * Fails unless Querytab's spend by team label agrees. Every fourth team is in the reservation.
   */
  void check(JsonNode spendByTeam) {
    Totals reported = new Totals(0, 0, 0, 0, 0);
    BigDecimal cost = BigDecimal.ZERO;
    for (JsonNode row : spendByTeam.get("rows")) {
      // Idle capacity and the collector's own queries have no team.
      if (row.get("key").asText().startsWith("team-")) {
        int team = Integer.parseInt(row.get("key").asText().substring("team-".length()));
        long billed = row.get("bytes_billed").asLong();
        reported =
            reported.plus(
                new Totals(
                    row.get("jobs").asLong(),
                    billed,
                    row.get("slot_ms").asLong(),
                    row.get("cache_hits").asLong(),
                    team % 4 == 0 ? 0 : billed));
        cost = team % 4 == 0 ? cost : cost.add(row.get("cost").decimalValue());
      }
    }
    assertThat(reported).as("Querytab's totals").isEqualTo(this);
    assertThat(cost)
        .as("the cost on demand")
        .isEqualByComparingTo(USD_PER_BYTE.multiply(BigDecimal.valueOf(onDemandBytes)));
  }
}
