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
import org.jdbi.v3.core.mapper.Nested;
import org.jspecify.annotations.Nullable;

/** Every dataset's recent snapshots, with the cost of the newest and advice on its model. */
public final class StorageHistory {
  private static final Memo<StorageHistory> MEMO = new Memo<>(Memo.Lifetime.UNTIL_ANY_WRITE);

  /** The dimensions that a dataset has. */
  public static final Set<Dimension.Kind> DIMENSIONS =
      Set.of(Dimension.Kind.PROJECT, Dimension.Kind.LOCATION, Dimension.Kind.DATASET);

  /** How long a saving must have lasted: enough for a quarterly rewrite to show. */
  private static final int HISTORY_DAYS = 92;

  /** The flag says whether the dataset is still in its project's newest snapshot. */
  private record Snapshot(@Nested DatasetDay dataset, boolean current) {}

  private final List<StorageReport.Dataset> current = new ArrayList<>();

  /** By project and location, then by day. */
  private final Map<String, NavigableMap<LocalDate, List<Snapshot>>> places = new HashMap<>();

  private StorageHistory(ReadSession session) {
    Pricing pricing = session.pricing();
    Sql.runScript(session.handle(), "analysis/storagecost/views");
    Map<String, List<DatasetDay>> histories = new LinkedHashMap<>();
    session
        .query("analysis/storagecost/datasets")
        .bind("historyDays", HISTORY_DAYS)
        .mapTo(Snapshot.class)
        .forEach(
            snapshot -> {
              DatasetDay day = snapshot.dataset();
              places
                  .computeIfAbsent(day.project() + " " + day.location(), place -> new TreeMap<>())
                  .computeIfAbsent(day.day(), key -> new ArrayList<>())
                  .add(snapshot);
              if (snapshot.current()) {
                histories.computeIfAbsent(day.name(), name -> new ArrayList<>()).add(day);
              }
            });
    BillingModelAdvisor advisor = new BillingModelAdvisor(pricing, session.settings().formats());
    for (List<DatasetDay> history : histories.values()) {
      DatasetDay now = history.get(history.size() - 1);
      current.add(new StorageReport.Dataset(now, now.costs(pricing), advisor.advise(history)));
    }
    current.sort(Comparator.comparing(StorageHistory::rank).reversed());
  }

  public static StorageHistory of(ReadSession session) {
    return MEMO.get(session, () -> new StorageHistory(session));
  }

  /** Whether every condition is one that a dataset can meet. */
  public static boolean appliesTo(Filter filter) {
    return filter.conditions().stream()
        .allMatch(condition -> DIMENSIONS.contains(condition.dimension().kind()));
  }

  /** The datasets in the newest snapshots, costliest first. */
  List<StorageReport.Dataset> current(Filter filter) {
    return current.stream().filter(dataset -> passes(dataset.now(), filter)).toList();
  }

  /** The datasets that are in their project's last snapshot but one, and not in its last. */
  List<String> justGone(Filter filter) {
    return places.values().stream()
        .map(place -> place.lowerEntry(place.lastKey()))
        .filter(Objects::nonNull)
        .flatMap(day -> day.getValue().stream())
        .filter(snapshot -> !snapshot.current())
        .map(Snapshot::dataset)
        .filter(day -> passes(day, filter) && !Datasets.isTemporary(day.dataset()))
        .map(DatasetDay::name)
        .sorted()
        .toList();
  }

  private static boolean passes(DatasetDay day, Filter filter) {
    return filter.conditions().isEmpty()
        || passes(day.project(), day.location(), day.name(), filter);
  }

  static boolean passes(@Nullable String project, String location, String name, Filter filter) {
    return filter.allows(Dimension.Kind.PROJECT, project)
        && filter.allows(Dimension.Kind.LOCATION, location)
        && filter.allows(Dimension.Kind.DATASET, name);
  }

  private static BigDecimal rank(StorageReport.Dataset dataset) {
    return requireNonNullElse(
        dataset.cost(), requireNonNullElse(dataset.costs().logical(), BigDecimal.ZERO));
  }
}
