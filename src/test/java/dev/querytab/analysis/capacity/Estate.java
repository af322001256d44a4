package dev.querytab.analysis.capacity;

import static dev.querytab.Fixtures.job;

import dev.querytab.CliTestBase;
import dev.querytab.Fixtures;
import dev.querytab.model.facts.CapacityRange;
import dev.querytab.model.facts.CommitmentChange;
import dev.querytab.model.facts.Edition;
import dev.querytab.model.facts.ReservationPeriod;
import dev.querytab.model.facts.SlotMinute;
import dev.querytab.store.Store;
import dev.querytab.store.capacity.CapacityFacts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/**
 * Reservations and their jobs in the US, on days that are UTC. Enterprise slots cost $0.06 an hour.
 */
public abstract class Estate extends CliTestBase {
  protected static final Instant START = Instant.parse("2026-07-10T00:00:00Z");

  final List<ReservationPeriod> periods = new ArrayList<>();
  final List<CommitmentChange> commitments = new ArrayList<>();
  final List<SlotMinute> minutes = new ArrayList<>();
  final List<CapacityRange> spans = new ArrayList<>();
  private int jobs;

  @BeforeEach
  void useUtc() {
    cli.config("zone: UTC");
  }

  protected static Instant hour(double hours) {
    return START.plusSeconds(Math.round(hours * 3600));
  }

  /** On demand, and billed nothing, until the test says otherwise. */
  protected Fixtures.Export running(Instant start, long seconds, long slots) {
    return job("job" + ++jobs)
        .at(start.plusSeconds(seconds).toString())
        .with("creation_time", start.toString())
        .with("start_time", start.toString())
        .with("total_slot_ms", slots * seconds * 1000);
  }

  protected Fixtures.Export in(String reservation, Instant start, long seconds, long slots) {
    return running(start, seconds, slots)
        .with("reservation_id", "admin:US." + reservation)
        .with("edition", "ENTERPRISE");
  }

  protected void hours(
      String reservation, int from, int until, long baseline, long autoscaleSlotSeconds) {
    IntStream.range(from, until)
        .forEach(
            hour ->
                periods.add(
                    new ReservationPeriod(
                        "admin:US." + reservation,
                        "admin",
                        "us",
                        Edition.ENTERPRISE,
                        hour(hour),
                        60,
                        baseline,
                        autoscaleSlotSeconds,
                        400)));
  }

  protected void commit(String plan, long slots, Instant at) {
    commitments.add(
        new CommitmentChange("admin", "us", "one", at, Edition.ENTERPRISE, plan, slots));
  }

  /** Stores all that has been planted, as everything there is for so many hours. */
  protected void store(int hours, CapacityRange.Kind... kinds) {
    (kinds.length == 0
            ? Stream.of(CapacityRange.Kind.RESERVATIONS, CapacityRange.Kind.COMMITMENTS)
            : Stream.of(kinds))
        .forEach(
            kind ->
                spans.add(
                    new CapacityRange(
                        kind,
                        kind == CapacityRange.Kind.TIMELINE ? "shop" : "admin",
                        "us",
                        START,
                        hour(hours))));
    try (Store store = Store.open(cli.data())) {
      new CapacityFacts(periods, commitments, minutes, spans).write(store);
    }
  }
}
