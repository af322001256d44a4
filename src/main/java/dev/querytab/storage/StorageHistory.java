package dev.querytab.storage;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.ledger.BillingModel;
import dev.querytab.ledger.Datasets;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Filter;
import dev.querytab.price.Pricing;
import dev.querytab.store.Sql;
import dev.querytab.usage.Reading;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Every dataset's recent snapshots, priced. It depends on the store alone, so a server keeps it.
 */
public final class StorageHistory {
  /** The dimensions that a dataset has. */
  public static final Set<Dimension.Kind> DIMENSIONS =
      Set.of(Dimension.Kind.PROJECT, Dimension.Kind.LOCATION, Dimension.Kind.DATASET);

  /** How far back a saving must have held: long enough for a quarterly rewrite to show. */
  private static final int HISTORY_DAYS = 92;

  /** A day without a snapshot takes the nearest, if there is one this near. */
  private static final int MAX_DAYS_FROM_SNAPSHOT = 31;

  private record Snapshot(DatasetDay dataset, boolean present, @Nullable BigDecimal cost) {}

  private final List<StorageReport.Dataset> present = new ArrayList<>();

  /** By project and location, then by day. */
  private final Map<String, NavigableMap<LocalDate, List<Snapshot>>> places = new HashMap<>();

  private StorageHistory(Reading reading) {
    Pricing pricing = reading.pricing();
    Sql.runScript(reading.handle(), "storage/views");
    Map<String, List<DatasetDay>> histories = new LinkedHashMap<>();
    reading
        .query("storage/datasets")
        .bind("historyDays", HISTORY_DAYS)
        .map((row, context) -> snapshot(row, pricing))
        .forEach(
            snapshot -> {
              DatasetDay day = snapshot.dataset();
              places
                  .computeIfAbsent(day.project() + " " + day.location(), place -> new TreeMap<>())
                  .computeIfAbsent(day.day(), key -> new ArrayList<>())
                  .add(snapshot);
              if (snapshot.present()) {
                histories.computeIfAbsent(day.name(), name -> new ArrayList<>()).add(day);
              }
            });
    SwitchRule rule = new SwitchRule(pricing, reading.settings().formats());
    for (List<DatasetDay> history : histories.values()) {
      DatasetDay now = history.get(history.size() - 1);
      present.add(new StorageReport.Dataset(now, now.costs(pricing), rule.advise(history)));
    }
    present.sort(Comparator.comparing(StorageHistory::rank).reversed());
  }

  public static StorageHistory of(Reading reading) {
    return reading.derive(StorageHistory.class, StorageHistory::new);
  }

  /** Whether every condition is one that a dataset can meet. */
  public static boolean appliesTo(Filter filter) {
    return filter.conditions().stream()
        .allMatch(condition -> DIMENSIONS.contains(condition.dimension().kind()));
  }

  /**
   * Those in the newest snapshots, costliest first. Other conditions, and the period, have no
   * bearing.
   */
  List<StorageReport.Dataset> present(Filter filter) {
    return present.stream().filter(dataset -> passes(dataset.now(), filter)).toList();
  }

  /** The datasets that were in their project's snapshot before the newest, and are not in that. */
  List<String> justGone(Filter filter) {
    return places.values().stream()
        .map(place -> place.lowerEntry(place.lastKey()))
        .filter(Objects::nonNull)
        .flatMap(day -> day.getValue().stream())
        .filter(
            snapshot ->
                !snapshot.present()
                    && passes(snapshot.dataset(), filter)
                    && !Datasets.isTemporary(snapshot.dataset().dataset()))
        .map(snapshot -> snapshot.dataset().name())
        .sorted()
        .toList();
  }

  /** From the first of a month through this day of it; null if any day's cost is unknown. */
  public @Nullable BigDecimal accrued(Filter filter, LocalDate through) {
    BigDecimal sum = BigDecimal.ZERO;
    for (LocalDate day = through.withDayOfMonth(1); !day.isAfter(through); day = day.plusDays(1)) {
      BigDecimal monthly = monthlyOn(filter, day);
      if (monthly == null) {
        return null;
      }
      sum = sum.add(monthly);
    }
    return sum.divide(BigDecimal.valueOf(through.lengthOfMonth()), MathContext.DECIMAL128);
  }

  /** One day's cost; null if it is unknown, or the filter cannot apply to storage. */
  public @Nullable BigDecimal costOn(Filter filter, LocalDate day) {
    BigDecimal monthly = monthlyOn(filter, day);
    return monthly == null
        ? null
        : monthly.divide(BigDecimal.valueOf(day.lengthOfMonth()), MathContext.DECIMAL128);
  }

  private @Nullable BigDecimal monthlyOn(Filter filter, LocalDate day) {
    if (!appliesTo(filter)) {
      return null;
    }
    BigDecimal sum = null;
    for (NavigableMap<LocalDate, List<Snapshot>> place : places.values()) {
      Map.Entry<LocalDate, List<Snapshot>> nearest =
          requireNonNullElse(place.floorEntry(day), place.firstEntry());
      for (Snapshot snapshot : nearest.getValue()) {
        if (passes(snapshot.dataset(), filter)) {
          if (snapshot.cost() == null
              || Math.abs(ChronoUnit.DAYS.between(nearest.getKey(), day))
                  > MAX_DAYS_FROM_SNAPSHOT) {
            return null;
          }
          sum = sum == null ? snapshot.cost() : sum.add(snapshot.cost());
        }
      }
    }
    return sum;
  }

  private static boolean passes(DatasetDay day, Filter filter) {
    return filter.conditions().isEmpty()
        || (filter.allows(Dimension.Kind.PROJECT, day.project())
            && filter.allows(Dimension.Kind.LOCATION, day.location())
            && filter.allows(Dimension.Kind.DATASET, day.name()));
  }

  private static BigDecimal rank(StorageReport.Dataset dataset) {
    return requireNonNullElse(
        dataset.cost(), requireNonNullElse(dataset.costs().logical(), BigDecimal.ZERO));
  }

  private static Snapshot snapshot(ResultSet row, Pricing pricing) throws SQLException {
    String model = row.getString("billing_model");
    DatasetDay day =
        new DatasetDay(
            LocalDate.parse(row.getString("day")),
            row.getString("project"),
            row.getString("location"),
            row.getString("dataset"),
            model == null ? null : BillingModel.valueOf(model),
            row.getLong("tables"),
            row.getLong("copies"),
            StorageAnalysis.bytes(row, ""),
            StorageAnalysis.bytes(row, "copy_"));
    // Clones are left out of every cost, so a dataset of them adds nothing here, not an unknown.
    // Nor does one that was dropped before its model was seen.
    boolean dropped = day.model() == null && Objects.equals(day.bytes().logical(), 0L);
    return new Snapshot(
        day,
        row.getBoolean("present"),
        dropped
            ? BigDecimal.ZERO
            : ModelCosts.of(pricing, day.location(), day.bytes()).under(day.model()));
  }
}
