package dev.querytab.savings.tracking;

import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.savings.rules.WatchedSpend;
import dev.querytab.store.coverage.CollectionOmissions;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jdbi.v3.core.mapper.Nested;
import org.jspecify.annotations.Nullable;

/**
 * Measures fixes to storage, from the daily storage snapshots. A change of billing model is
 * measured on today's bytes, and a change in bytes under the earlier model, so neither is credited
 * with the other's saving.
 */
final class StorageMeter implements SpendMeter {
  /** The watched tables of one dataset in one snapshot. If none is left, the bytes are null. */
  private record DatasetSize(
      LocalDate day,
      String dataset,
      String location,
      @Nullable BillingModel model,
      boolean anyTables,
      @Nested StoredBytes bytes) {}

  private final ReadSession session;
  private final LocalDate from;
  private final WatchedSpend.Kind kind;
  private final Map<Set<String>, List<DatasetSize>> snapshots = new HashMap<>();

  StorageMeter(ReadSession session, LocalDate from, WatchedSpend.Kind kind) {
    this.session = session;
    this.from = from;
    this.kind = kind;
  }

  @Override
  public @Nullable LocalDate changeDay(Set<String> keys, LocalDate earliest, LocalDate latest) {
    Function<DatasetSize, @Nullable BillingModel> earlier = modelsOn(keys, earliest);
    if (kind != WatchedSpend.Kind.STORAGE_MODEL) {
      return costs(keys, earlier).firstDayOfFall(earliest, latest);
    }
    return sizes(keys).stream()
        .filter(
            size ->
                !size.day().isBefore(earliest)
                    && !size.day().isAfter(latest)
                    && size.model() != null
                    && size.model() != earlier.apply(size))
        .map(DatasetSize::day)
        .findFirst()
        .orElse(null);
  }

  /** If that day's snapshot shows no change, it was taken before the fix. */
  @Override
  public LocalDate assumedStart(LocalDate markedOn) {
    return markedOn.plusDays(1);
  }

  /** Sizes are exact, so one snapshot before the fix and one after are enough. */
  @Override
  public FixOutcome measure(AllocatedSpend spend) {
    if (sizes(spend.keys()).stream().anyMatch(size -> !size.anyTables())
        && !CollectionOmissions.STORAGE.notes(session.handle()).isEmpty()) {
      return FixOutcome.waiting(
          "Some tables' sizes could not be read, so one that is missing may not have been dropped.");
    }
    MeasurementWindow window = spend.window();
    DailyCosts underOldModel =
        costs(spend.keys(), modelsOn(spend.keys(), window.start().minusDays(1)));
    boolean repriced = kind == WatchedSpend.Kind.STORAGE_MODEL;
    DailyCosts costs =
        repriced
            ? costs(spend.keys(), DatasetSize::model).where(underOldModel.byDay()::containsKey)
            : underOldModel;
    DailyCosts before = costs.where(window::isBaselineDay);
    DailyCosts after = costs.where(window::isMeasuredDay);
    if (after.size() == 0) {
      return FixOutcome.waiting(
          "To measure it takes table sizes from a later day"
              + (kind == WatchedSpend.Kind.STORAGE
                  ? ", on which no copy or snapshot of a dropped table is left."
                  : "."));
    }
    if (before.size() == 0) {
      return FixOutcome.unknown(
          "What it saves is unknown: there are no table sizes from before it.");
    }
    BigDecimal usual = DailyCosts.mean(lastWeek(before).byDay().values());
    Function<LocalDate, BigDecimal> withoutFix = repriced ? underOldModel::on : day -> usual;
    BeforeAndAfter measured =
        BeforeAndAfter.of(
            after,
            withoutFix,
            lastWeek(after).size(),
            costs.where(window::isExtrapolatedDay).size());
    LocalDate fixedOn = spend.fix().fixedOn();
    // The day of the fix was only partly saved.
    return FixOutcome.of(
        window.start().equals(fixedOn) && after.byDay().containsKey(fixedOn)
            ? measured.minusSavedSoFar(withoutFix.apply(fixedOn).subtract(after.on(fixedOn)))
            : measured);
  }

  private static DailyCosts lastWeek(DailyCosts costs) {
    LocalDate weekAgo = costs.byDay().lastKey().minusWeeks(1);
    return costs.where(day -> day.isAfter(weekAgo));
  }

  /** Each dataset's billing model on that day, or else the first that is known for it. */
  private Function<DatasetSize, @Nullable BillingModel> modelsOn(Set<String> keys, LocalDate day) {
    Map<String, BillingModel> models = new HashMap<>();
    for (DatasetSize size : sizes(keys)) {
      if (size.model() != null
          && (!size.day().isAfter(day) || !models.containsKey(size.dataset()))) {
        models.put(size.dataset(), size.model());
      }
    }
    return size -> models.get(size.dataset());
  }

  private DailyCosts costs(Set<String> keys, Function<DatasetSize, @Nullable BillingModel> model) {
    return DailyCosts.summing(
        sizes(keys), DatasetSize::day, size -> daily(size, model.apply(size)));
  }

  private @Nullable BigDecimal daily(DatasetSize size, @Nullable BillingModel model) {
    StoredBytes bytes = size.bytes();
    if (!size.anyTables()) {
      return BigDecimal.ZERO;
    }
    StoredBytes watched =
        kind == WatchedSpend.Kind.TIME_TRAVEL
            ? new StoredBytes(0L, 0L, bytes.timeTravel(), 0L, bytes.timeTravel(), 0L)
            : bytes;
    BigDecimal monthly =
        model == null ? null : session.pricing().monthly(model, size.location(), watched);
    return monthly == null
        ? null
        : monthly.divide(BigDecimal.valueOf(RunRate.MONTH), MathContext.DECIMAL128);
  }

  /** Oldest first. */
  private List<DatasetSize> sizes(Set<String> keys) {
    return snapshots.computeIfAbsent(keys, this::read);
  }

  private List<DatasetSize> read(Set<String> keys) {
    LocalDate firstDay =
        session
            .query("savings/tracking/first-snapshot")
            .bind("firstDay", from)
            .bind("keys", String.join("\n", keys))
            .mapTo(LocalDate.class)
            .one();
    return session
        .query(
            kind == WatchedSpend.Kind.STORAGE
                ? "savings/tracking/table-days"
                : "savings/tracking/dataset-days")
        .bind("firstDay", firstDay)
        .bindArray("keys", String.class, keys)
        .mapTo(DatasetSize.class)
        .list();
  }
}
