package dev.querytab.analysis.storagecost;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.usage.Memo;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.facts.Datasets;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.pricing.Pricing;
import dev.querytab.store.Sql;
import java.math.BigDecimal;
import java.time.LocalDate;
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
  private static final Memo<StorageHistory> MEMO = new Memo<>(Memo.Lifetime.UNTIL_ANY_WRITE);

  /** The dimensions that a dataset has. */
  public static final Set<Dimension.Kind> DIMENSIONS =
      Set.of(Dimension.Kind.PROJECT, Dimension.Kind.LOCATION, Dimension.Kind.DATASET);

  /** How far back a saving must have held: long enough for a quarterly rewrite to show. */
  private static final int HISTORY_DAYS = 92;

  private record Snapshot(DatasetDay dataset, boolean present) {}

  private final List<StorageReport.Dataset> present = new ArrayList<>();

  /** By project and location, then by day. */
  private final Map<String, NavigableMap<LocalDate, List<Snapshot>>> places = new HashMap<>();

  private StorageHistory(ReadSession session) {
    Pricing pricing = session.pricing();
    Sql.runScript(session.handle(), "analysis/storagecost/views");
    Map<String, List<DatasetDay>> histories = new LinkedHashMap<>();
    session
        .query("analysis/storagecost/datasets")
        .bind("historyDays", HISTORY_DAYS)
        .map((row, context) -> new Snapshot(DatasetDay.read(row), row.getBoolean("present")))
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
    BillingModelAdvisor rule = new BillingModelAdvisor(pricing, session.settings().formats());
    for (List<DatasetDay> history : histories.values()) {
      DatasetDay now = history.get(history.size() - 1);
      present.add(new StorageReport.Dataset(now, now.costs(pricing), rule.advise(history)));
    }
    present.sort(Comparator.comparing(StorageHistory::rank).reversed());
  }

  public static StorageHistory of(ReadSession session) {
    return MEMO.get(session, () -> new StorageHistory(session));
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

  private static boolean passes(DatasetDay day, Filter filter) {
    return passes(day.project(), day.location(), day.name(), filter);
  }

  static boolean passes(@Nullable String project, String location, String name, Filter filter) {
    return filter.conditions().isEmpty()
        || (filter.allows(Dimension.Kind.PROJECT, project)
            && filter.allows(Dimension.Kind.LOCATION, location)
            && filter.allows(Dimension.Kind.DATASET, name));
  }

  private static BigDecimal rank(StorageReport.Dataset dataset) {
    return requireNonNullElse(
        dataset.cost(), requireNonNullElse(dataset.costs().logical(), BigDecimal.ZERO));
  }
}
