package dev.querytab.savings.tracking;

import com.google.common.base.Suppliers;
import com.google.common.collect.Comparators;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.time.Period;
import dev.querytab.savings.rules.WatchedSpend;
import java.time.LocalDate;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The meter for each kind of spend over one period, each made when it is first needed. */
final class SpendMeters {
  private final ReadSession session;
  private final Period period;
  private final Supplier<ComputeMeter> compute;
  private final Map<WatchedSpend.Kind, SpendMeter> meters = new EnumMap<>(WatchedSpend.Kind.class);

  /** No other spend can be measured. */
  SpendMeters(ReadSession session, Period period, List<WatchedSpend> watched) {
    this.session = session;
    this.period = period;
    this.compute =
        Suppliers.memoize(
            () ->
                new ComputeMeter(
                    session,
                    period,
                    watched.stream()
                        .filter(spend -> spend.kind() == WatchedSpend.Kind.COMPUTE)
                        .flatMap(spend -> spend.keys().stream())
                        .collect(Collectors.toSet()),
                    WorkHistories.LIMIT));
  }

  /** The work that the fix names; empty unless it is on jobs. */
  List<WorkHistory> workOf(Fix fix) {
    return fix.watched().kind() == WatchedSpend.Kind.COMPUTE
        ? compute.get().fixedWork(fix)
        : List.of();
  }

  List<String> workloadsOf(Fix fix) {
    return workOf(fix).stream().map(work -> work.workload().key()).distinct().toList();
  }

  /**
   * The day on which a fix shows in the spend. A fall long before the finding closed is most likely
   * another change, so it is used only if there is no later one.
   *
   * @param openUntil the last day on which the finding was open
   */
  Optional<LocalDate> changeDay(
      WatchedSpend watched, LocalDate earliest, LocalDate openUntil, LocalDate latest) {
    return Stream.of(
            Comparators.max(earliest, openUntil.minusDays(FixDetection.GRACE_DAYS)), earliest)
        .distinct()
        .flatMap(from -> Stream.ofNullable(of(watched).changeDay(watched.keys(), from, latest)))
        .findFirst();
  }

  SpendMeter of(WatchedSpend watched) {
    return meters.computeIfAbsent(
        watched.kind(),
        kind ->
            switch (kind) {
              case COMPUTE -> compute.get();
              case LOCATION -> new LocationMeter(session, period);
              case STORAGE, STORAGE_MODEL, TIME_TRAVEL ->
                  new StorageMeter(session, period.from(), kind);
              case STREAMING -> new StreamingMeter(session, period);
            });
  }
}
