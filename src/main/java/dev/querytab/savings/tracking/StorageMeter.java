package dev.querytab.savings.tracking;

import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.storagecost.StorageAnalysis;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.savings.rules.WatchedSpend;
import dev.querytab.store.Sql;
import dev.querytab.store.coverage.CollectionOmissions;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What some tables or datasets cost to store. A change of billing model is measured on today's
 * bytes, and a change in bytes under the model of its own day, so neither is credited to the other.
 */
final class StorageMeter implements SpendMeter {
  /**
   * The watched part of one dataset in one snapshot.
   *
   * @param bytes null if none of its tables is left
   */
  private record Stored(
      LocalDate day,
      String dataset,
      String location,
      @Nullable BillingModel model,
      @Nullable StoredBytes bytes) {}

  private final ReadSession session;
  private final LocalDate from;
  private final WatchedSpend.Kind kind;
  private final Map<Set<String>, List<Stored>> snapshots = new HashMap<>();

  StorageMeter(ReadSession session, LocalDate from, WatchedSpend.Kind kind) {
    this.session = session;
    this.from = from;
    this.kind = kind;
    Sql.runScript(session.handle(), "analysis/storagecost/views");
  }

  @Override
  public @Nullable LocalDate change(Set<String> keys, LocalDate earliest, LocalDate latest) {
    Function<Stored, @Nullable BillingModel> earlier = modelsOn(keys, earliest);
    if (kind != WatchedSpend.Kind.STORAGE_MODEL) {
      return costs(keys, earlier).fall(earliest, latest);
    }
    return stored(keys).stream()
        .filter(
            stored ->
                !stored.day().isBefore(earliest)
                    && !stored.day().isAfter(latest)
                    && stored.model() != null
                    && stored.model() != earlier.apply(stored))
        .map(Stored::day)
        .findFirst()
        .orElse(null);
  }

  /** A snapshot of that day that shows no change was taken before it. */
  @Override
  public LocalDate startOfUnseen(LocalDate markedOn) {
    return markedOn.plusDays(1);
  }

  /** A snapshot is exact, so one on either side is enough. */
  @Override
  public FixOutcome measure(Share share) {
    if (stored(share.keys()).stream().anyMatch(stored -> stored.bytes() == null)
        && !CollectionOmissions.STORAGE.notes(session.handle()).isEmpty()) {
      return FixOutcome.waiting(
          "Some tables' sizes could not be read, so one that is missing may not have been dropped.");
    }
    MeasurementWindow window = share.window();
    DailyCosts asBefore = costs(share.keys(), modelsOn(share.keys(), window.start().minusDays(1)));
    boolean repriced = kind == WatchedSpend.Kind.STORAGE_MODEL;
    DailyCosts costs =
        repriced
            ? costs(share.keys(), Stored::model).where(asBefore.byDay()::containsKey)
            : asBefore;
    DailyCosts before = costs.where(window::isBefore);
    DailyCosts after = costs.where(window::isAfter);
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
    Function<LocalDate, BigDecimal> without = repriced ? asBefore::on : day -> usual;
    BeforeAndAfter measured =
        BeforeAndAfter.of(
            after, without, lastWeek(after).size(), costs.where(window::isCarriedTo).size());
    LocalDate fixedOn = share.fix().fixedOn();
    // The day of the fix was only partly saved.
    return FixOutcome.of(
        window.start().equals(fixedOn) && after.byDay().containsKey(fixedOn)
            ? measured.less(without.apply(fixedOn).subtract(after.on(fixedOn)))
            : measured);
  }

  private static DailyCosts lastWeek(DailyCosts costs) {
    LocalDate weekAgo = costs.byDay().lastKey().minusWeeks(1);
    return costs.where(day -> day.isAfter(weekAgo));
  }

  /** Each dataset's model on that day, or failing that the first that we know of. */
  private Function<Stored, @Nullable BillingModel> modelsOn(Set<String> keys, LocalDate day) {
    Map<String, BillingModel> models = new HashMap<>();
    for (Stored stored : stored(keys)) {
      if (stored.model() != null
          && (!stored.day().isAfter(day) || !models.containsKey(stored.dataset()))) {
        models.put(stored.dataset(), stored.model());
      }
    }
    return stored -> models.get(stored.dataset());
  }

  /** A day with an unknown part is left out. */
  private DailyCosts costs(Set<String> keys, Function<Stored, @Nullable BillingModel> model) {
    return DailyCosts.summing(
        stored(keys), Stored::day, stored -> daily(stored, model.apply(stored)));
  }

  private @Nullable BigDecimal daily(Stored stored, @Nullable BillingModel model) {
    StoredBytes bytes = stored.bytes();
    if (bytes == null) {
      return BigDecimal.ZERO;
    }
    StoredBytes watched =
        kind == WatchedSpend.Kind.TIME_TRAVEL
            ? new StoredBytes(0L, 0L, bytes.timeTravel(), 0L, bytes.timeTravel(), 0L)
            : bytes;
    BigDecimal monthly =
        model == null ? null : session.pricing().monthly(model, stored.location(), watched);
    return monthly == null
        ? null
        : monthly.divide(BigDecimal.valueOf(RunRate.MONTH), MathContext.DECIMAL128);
  }

  /** Oldest first. */
  private List<Stored> stored(Set<String> keys) {
    return snapshots.computeIfAbsent(
        keys,
        same ->
            session
                .query("savings/tracking/storage-by-day")
                .bind("firstDay", from.toString())
                .bind("keys", String.join("\n", keys))
                .map(
                    (row, context) ->
                        new Stored(
                            LocalDate.parse(row.getString("day")),
                            row.getString("dataset_name"),
                            row.getString("location"),
                            Optional.ofNullable(row.getString("billing_model"))
                                .map(BillingModel::valueOf)
                                .orElse(null),
                            row.getBoolean("any_tables") ? StorageAnalysis.bytes(row, "") : null))
                .list());
  }
}
