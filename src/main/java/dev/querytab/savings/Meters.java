package dev.querytab.savings;

import com.google.common.base.Suppliers;
import com.google.common.collect.Comparators;
import dev.querytab.catalog.Catalog;
import dev.querytab.ledger.Period;
import dev.querytab.rules.Meter;
import dev.querytab.usage.Reading;
import java.time.LocalDate;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A gauge for each kind of meter over one period, made when it is first needed. */
final class Meters {
  private final Reading reading;
  private final Catalog catalog;
  private final Period period;
  private final Supplier<ComputeMeter> compute;
  private final Map<Meter.Kind, Gauge> gauges = new EnumMap<>(Meter.Kind.class);

  Meters(Reading reading, Catalog catalog, Period period) {
    this.reading = reading;
    this.catalog = catalog;
    this.period = period;
    this.compute = Suppliers.memoize(() -> new ComputeMeter(reading, period));
  }

  ComputeMeter compute() {
    return compute.get();
  }

  /**
   * The day on which a fix shows. A fall that the finding long outlasted is most likely another
   * change, so it is taken only for want of a later one.
   *
   * @param openUntil the last day on which the finding was open
   */
  Optional<LocalDate> change(
      Meter meter, LocalDate earliest, LocalDate openUntil, LocalDate latest) {
    return Stream.of(Comparators.max(earliest, openUntil.minusDays(FollowUp.GRACE_DAYS)), earliest)
        .distinct()
        .flatMap(from -> Stream.ofNullable(of(meter).change(meter.keys(), from, latest)))
        .findFirst();
  }

  Gauge of(Meter meter) {
    return gauges.computeIfAbsent(
        meter.kind(),
        kind ->
            switch (kind) {
              case COMPUTE -> compute();
              case LOCATION -> new LocationMeter(reading, period);
              case STORAGE, STORAGE_MODEL, TIME_TRAVEL ->
                  new StorageMeter(reading, period.from(), kind);
              case STREAMING -> new StreamingMeter(reading, catalog, period);
            });
  }
}
