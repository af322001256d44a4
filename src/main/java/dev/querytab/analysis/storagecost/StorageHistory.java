package dev.querytab.analysis.storagecost;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.usage.Memo;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.facts.Datasets;
import dev.querytab.model.filter.Filter;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every dataset as it is now, with its cost and the advice that its recent snapshots support. */
public final class StorageHistory {
  private static final Memo<StorageHistory> MEMO = new Memo<>(Memo.Lifetime.UNTIL_NEW_SETTINGS, 2);

  /** How long a saving must have lasted: enough for a quarterly rewrite to show. */
  private static final int HISTORY_DAYS = 92;

  private record Gone(@Nullable String project, String location, String dataset) {}

  private final List<StorageReport.Dataset> current;
  private final List<Gone> gone;

  private StorageHistory(ReadSession session) {
    StoragePrices.stage(session);
    BillingModelAdvisor advisor =
        new BillingModelAdvisor(session.pricing(), session.settings().formats());
    current =
        session
            .query("analysis/storagecost/datasets")
            .bind("historyDays", HISTORY_DAYS)
            .mapTo(DatasetHistory.class)
            .stream()
            .map(
                history -> {
                  BillingModelCosts costs = history.now().costs(session.pricing());
                  return new StorageReport.Dataset(
                      history.now(), costs, advisor.advise(history, costs));
                })
            .sorted(Comparator.comparing(StorageHistory::rank).reversed())
            .toList();
    gone = session.query("analysis/storagecost/just-gone").mapTo(Gone.class).list();
  }

  static StorageHistory of(ReadSession session) {
    return MEMO.get(session, version(session), () -> new StorageHistory(session));
  }

  /** A key for what depends on sizes, models, usage and prices. New jobs leave it as it is. */
  static Object version(ReadSession session) {
    String sizes =
        session
            .handle()
            .select("SELECT value FROM properties WHERE name = 'sizes-version'")
            .mapTo(String.class)
            .one();
    return List.of(sizes, session.pricing().prices());
  }

  /** Whether every condition is one that a dataset can meet. */
  public static boolean appliesTo(Filter filter) {
    return DatasetFilter.of(filter).conditions().size() == filter.conditions().size();
  }

  /** The datasets in the newest snapshots, costliest first. */
  List<StorageReport.Dataset> current(Filter filter) {
    return current.stream()
        .filter(
            it ->
                DatasetFilter.passes(
                    it.now().project(), it.now().location(), it.now().dataset(), filter))
        .toList();
  }

  /** The datasets that are in their project's last snapshot but one, and not in its last. */
  List<String> justGone(Filter filter) {
    return gone.stream()
        .filter(it -> DatasetFilter.passes(it.project(), it.location(), it.dataset(), filter))
        .filter(it -> !Datasets.isTemporary(it.dataset()))
        .map(it -> DatasetFilter.name(it.project(), it.dataset()))
        .sorted()
        .toList();
  }

  private static BigDecimal rank(StorageReport.Dataset dataset) {
    return requireNonNullElse(
        dataset.cost(), requireNonNullElse(dataset.costs().logical(), BigDecimal.ZERO));
  }
}
