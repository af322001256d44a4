package dev.querytab.analysis.storagecost;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.storagecost.StorageCharge.Source;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.StorageUsage;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.time.Months;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.Pricing;
import dev.querytab.store.Sql;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.mapper.Nested;
import org.jspecify.annotations.Nullable;

/** Prices each day of a month, from the best record of each project's sizes in each location. */
final class StorageMonth {
  /** A day without a record uses the nearest one, if that is within this many days. */
  private static final int MAX_DAYS_FROM_RECORD = 31;

  /** The usage view lags by about this much. */
  private static final int USAGE_LAG_DAYS = 3;

  private static final BigDecimal MIB = BigDecimal.valueOf(1 << 20);
  private static final BigDecimal GIB = BigDecimal.valueOf(Pricing.GIB);
  private static final BigDecimal SECONDS_A_DAY = BigDecimal.valueOf(86_400);

  /** All that is known of one project in one location. */
  private static final class Records {
    final NavigableMap<LocalDate, List<StorageUsage>> usage = new TreeMap<>();

    final NavigableMap<LocalDate, List<DatasetDay>> snapshots = new TreeMap<>();

    /** Usage that was read before Google had finished recording its day. */
    final Map<LocalDate, List<StorageUsage>> earlyUsage = new HashMap<>();
  }

  private record UsageRow(@Nested StorageUsage usage, boolean complete) {}

  private record Place(@Nullable String project, String location) {}

  private final Map<Place, Records> places = new LinkedHashMap<>();

  private StorageMonth() {}

  /** A list for each day, from the first. */
  static List<List<StorageCharge>> load(ReadSession session, YearMonth month) {
    StorageMonth records = new StorageMonth();
    Sql.runScript(session.handle(), "analysis/storagecost/views");
    session
        .query("analysis/storagecost/snapshots-of-month")
        .bind("month", month.atDay(1))
        .mapTo(DatasetDay.class)
        .forEach(records::add);
    session
        .query("analysis/storagecost/usage-of-month")
        .bind("month", month.atDay(1))
        .bind("lagDays", USAGE_LAG_DAYS)
        .mapTo(UsageRow.class)
        .forEach(records::add);
    return Months.period(month, Period.INVOICE_ZONE).days().stream()
        .map(day -> records.charges(day, session.pricing().on(day)))
        .toList();
  }

  private Records of(@Nullable String project, String location) {
    return places.computeIfAbsent(new Place(project, location), place -> new Records());
  }

  private void add(DatasetDay row) {
    List<DatasetDay> datasets =
        of(row.project(), row.location())
            .snapshots
            .computeIfAbsent(row.day(), day -> new ArrayList<>());
    // A row with no tables only marks the snapshot, which may be empty.
    if (row.tables() + row.copies() > 0) {
      datasets.add(row);
    }
  }

  private void add(UsageRow row) {
    Records records = of(row.usage().project(), row.usage().location());
    (row.complete() ? records.usage : records.earlyUsage)
        .computeIfAbsent(row.usage().day(), day -> new ArrayList<>())
        .add(row.usage());
  }

  private List<StorageCharge> charges(LocalDate day, Pricing pricing) {
    List<StorageCharge> fromUsage = new ArrayList<>();
    List<StorageCharge> fromSnapshots = new ArrayList<>();
    for (Records records : places.values()) {
      Map.Entry<LocalDate, List<StorageUsage>> usage = nearest(records.usage, day);
      Map.Entry<LocalDate, List<DatasetDay>> snapshot = nearest(records.snapshots, day);
      long toUsage = distance(usage, day);
      long toSnapshot = distance(snapshot, day);
      List<StorageUsage> early = records.earlyUsage.get(day);
      boolean far = Math.min(toUsage, toSnapshot) > MAX_DAYS_FROM_RECORD;
      if (far && early != null) {
        early.forEach(row -> fromUsage.add(charge(row, Source.NEAREST_USAGE, pricing)));
      } else if (usage != null && (toUsage == 0 || toUsage < toSnapshot)) {
        Source source = far ? Source.NONE : toUsage == 0 ? Source.USAGE : Source.NEAREST_USAGE;
        usage.getValue().forEach(row -> fromUsage.add(charge(row, source, pricing)));
      } else if (snapshot != null) {
        Source source = far ? Source.NONE : Source.SNAPSHOT;
        snapshot.getValue().forEach(row -> fromSnapshots.add(charge(row, source, pricing)));
      } else {
        records.earlyUsage.values().stream()
            .limit(1)
            .flatMap(List::stream)
            .forEach(row -> fromUsage.add(charge(row, Source.NONE, pricing)));
      }
    }
    // A snapshot imported without its project, or under a guessed location, must not count twice.
    Set<String> counted =
        fromUsage.stream()
            .filter(charge -> charge.source() != Source.NONE)
            .flatMap(charge -> Stream.of(charge.name(), charge.dataset()))
            .collect(Collectors.toSet());
    return Stream.concat(
            fromUsage.stream(),
            fromSnapshots.stream().filter(charge -> !counted.contains(charge.name())))
        .toList();
  }

  /** The last on or before the day, unless that is too old and a later one is nearer. */
  private static <T> Map.@Nullable Entry<LocalDate, T> nearest(
      NavigableMap<LocalDate, T> records, LocalDate day) {
    Map.Entry<LocalDate, T> before = records.floorEntry(day);
    Map.Entry<LocalDate, T> after = records.ceilingEntry(day);
    return distance(before, day) > MAX_DAYS_FROM_RECORD
            && distance(after, day) < distance(before, day)
        ? after
        : before;
  }

  private static long distance(Map.@Nullable Entry<LocalDate, ?> record, LocalDate day) {
    return record == null
        ? Long.MAX_VALUE
        : Math.abs(ChronoUnit.DAYS.between(record.getKey(), day));
  }

  private static StorageCharge charge(StorageUsage usage, Source source, Pricing pricing) {
    if (source == Source.NONE) {
      return new StorageCharge(
          usage.project(), usage.location(), usage.dataset(), source, null, null);
    }
    // MiB-seconds are priced as if they were bytes and then scaled, so that no size is rounded.
    StoredBytes sizes =
        new StoredBytes(
            usage.activeLogical(),
            usage.longTermLogical(),
            usage.activePhysical(),
            usage.longTermPhysical(),
            0L,
            0L);
    BillingModelCosts costs = BillingModelCosts.of(pricing, usage.location(), sizes);
    BigDecimal logical = costs.logical();
    BigDecimal physical = costs.physical();
    long all = requireNonNull(sizes.logical()) + requireNonNull(sizes.physical());
    return new StorageCharge(
        usage.project(),
        usage.location(),
        usage.dataset(),
        source,
        scaled(BigDecimal.valueOf(all).divide(GIB, MathContext.DECIMAL128)),
        logical == null || physical == null ? null : scaled(logical.add(physical)));
  }

  private static BigDecimal scaled(BigDecimal ofMibSeconds) {
    return ofMibSeconds.multiply(MIB).divide(SECONDS_A_DAY, MathContext.DECIMAL128);
  }

  private static StorageCharge charge(DatasetDay dataset, Source source, Pricing pricing) {
    StoredBytes bytes = dataset.bytes();
    Long billable = null;
    BigDecimal monthly = null;
    // Clones are left out of every cost, so a dataset of them adds nothing here, not an unknown.
    // Nor does one that was dropped before its model was seen.
    if (source != Source.NONE && dataset.model() == null && Objects.equals(bytes.logical(), 0L)) {
      billable = 0L;
      monthly = BigDecimal.ZERO;
    } else if (source != Source.NONE && dataset.model() != null) {
      Long physical = bytes.physical();
      billable =
          dataset.model() == BillingModel.LOGICAL
              ? bytes.logical()
              : physical == null
                  ? null
                  : Long.valueOf(physical + requireNonNullElse(bytes.failSafe(), 0L));
      monthly = pricing.monthly(dataset.model(), dataset.location(), bytes);
    }
    return new StorageCharge(
        dataset.project(),
        dataset.location(),
        dataset.dataset(),
        source,
        billable == null ? null : BigDecimal.valueOf(billable).divide(GIB, MathContext.DECIMAL128),
        monthly);
  }
}
