package dev.querytab.analysis.usage;

import dev.querytab.config.Settings;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.filter.FilterRequest;
import dev.querytab.pricing.Pricing;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import dev.querytab.store.jobs.RenamedKeys;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/**
 * One consistent read of the cost data, on one thread and under one version of the settings. It
 * connects to the store only if it has to.
 */
public final class ReadSession implements AutoCloseable {
  private record Needs(boolean cacheMisses, Set<String> labels) {}

  private final Store store;
  private final Clock clock;
  private final CostData.Configured configured;
  private final CostData.@Nullable Loaded loaded;
  private final Memo.Values ownMemos = new Memo.Values();
  private final Map<Needs, CubeBuilder> builders = new HashMap<>();
  private final Map<Cube, Map<Filter, Usage>> selections = new HashMap<>();
  private @Nullable Handle handle;
  private @Nullable StoreSummary stored;

  ReadSession(
      Store store, Clock clock, CostData.Configured configured, CostData.@Nullable Loaded loaded) {
    this.store = store;
    this.clock = clock;
    this.configured = configured;
    this.loaded = loaded;
  }

  /** A connection in a transaction, so that all its queries see one state of the store. */
  public Handle handle() {
    if (handle == null) {
      handle = store.connection().begin();
    }
    return handle;
  }

  public Query query(String file) {
    return handle().createQuery(Sql.file(file));
  }

  public Settings settings() {
    return configured.settings();
  }

  /** The time by the clock, as opposed to that of the newest job. */
  public Instant now() {
    return clock.instant();
  }

  public Pricing pricing() {
    return summary().rateTable().pricing();
  }

  public StoreSummary summary() {
    return loaded != null ? loaded.summary() : storedSummary();
  }

  /** The summary as {@link #handle} sees it, which may be a write ahead of the one in memory. */
  public StoreSummary storedSummary() {
    if (stored == null) {
      // A transaction takes its view of the store at its first read, so the version is checked
      // after one.
      int classes = query("analysis/usage/count-billing-classes").mapTo(int.class).one();
      boolean unchanged =
          loaded != null
              && loaded.version() == store.version()
              && loaded.summary().billingClasses().size() == classes;
      stored =
          loaded != null && unchanged
              ? loaded.summary()
              : StoreSummary.read(handle(), settings().pricing(), clock);
    }
    return stored;
  }

  /** The day of the newest job, in the configured zone. */
  public LocalDate newestDay() {
    return LocalDate.ofInstant(summary().newest(), settings().zone());
  }

  public Filter resolve(FilterRequest request) {
    return RenamedKeys.present(request.resolve(summary().newest()), this::handle);
  }

  Memo.Values memos(Memo.Lifetime lifetime) {
    return switch (lifetime) {
      case UNTIL_ANY_WRITE -> loaded == null ? ownMemos : loaded.memos();
      case UNTIL_NEW_FACTS -> loaded == null ? ownMemos : loaded.factMemos();
      case UNTIL_SET_AGAIN -> configured.memos();
    };
  }

  /** The jobs of a filter, ready to be grouped by any dimension but a label not named here. */
  public Usage select(Filter filter, Dimension... groupings) {
    return select(cube(filter, false, groupings), filter);
  }

  /** Like {@link #select}, but groups also say why they missed the result cache. Slower to load. */
  public Usage selectWithCacheMisses(Filter filter) {
    return select(cube(filter, true), filter);
  }

  /**
   * From the same loaded jobs as another usage, so that the two can share a {@link Grouping}. That
   * one's filter must span this one's period, and name its labels.
   */
  public Usage selectLike(Usage other, Filter filter) {
    return select(other.cube(), filter);
  }

  private Usage select(Cube cube, Filter filter) {
    return selections
        .computeIfAbsent(cube, key -> new HashMap<>())
        .computeIfAbsent(
            filter, key -> new Usage(cube, RenamedKeys.present(filter, this::handle), pricing()));
  }

  /** A cube that has the filter's period, and the labels that it and the groupings name. */
  private Cube cube(Filter filter, boolean withCacheMisses, Dimension... groupings) {
    List<Dimension> dimensions =
        Stream.concat(filter.conditions().stream().map(Condition::dimension), Stream.of(groupings))
            .toList();
    if (loaded != null && dimensions.stream().allMatch(loaded.cube()::has)) {
      return loaded.cube();
    }
    Set<String> labels =
        dimensions.stream()
            .filter(dimension -> dimension.kind() == Dimension.Kind.LABEL)
            .map(Dimension::labelKey)
            .collect(Collectors.toSet());
    CubeBuilder builder =
        builders.entrySet().stream()
            .filter(
                entry ->
                    (entry.getKey().cacheMisses() || !withCacheMisses)
                        && entry.getKey().labels().containsAll(labels))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElseGet(
                () ->
                    builders.computeIfAbsent(
                        new Needs(withCacheMisses, labels),
                        needs -> new CubeBuilder(settings(), withCacheMisses, labels)));
    return builder.covering(this::handle, storedSummary(), filter.period().range());
  }

  @Override
  public void close() {
    if (handle != null) {
      try (Handle open = handle) {
        open.rollback();
      }
    }
  }
}
