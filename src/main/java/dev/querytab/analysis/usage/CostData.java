package dev.querytab.analysis.usage;

import com.google.common.collect.Range;
import dev.querytab.config.Settings;
import dev.querytab.store.Store;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The store with the settings that turn its facts into money and owners. */
public final class CostData {
  /** What a server keeps in memory, as of one version of the store. */
  record Resident(
      long version,
      long factsVersion,
      StoreSummary summary,
      CubeBuilder builder,
      Cube cube,
      Map<Class<?>, Object> derived,
      Map<Class<?>, Object> fromFacts) {}

  private final Store store;
  private final Settings settings;
  private final boolean inMemory;
  private final Map<Class<?>, Object> kept = new ConcurrentHashMap<>();
  private volatile @Nullable Resident resident;

  private CostData(Store store, Settings settings, boolean inMemory) {
    this.store = store;
    this.settings = settings;
    this.inMemory = inMemory;
  }

  /** For a command: each reading loads just the days it needs. */
  public static CostData onDemand(Store store, Settings settings) {
    return new CostData(store, settings, false);
  }

  /** For a server: all usage stays in memory, and a write reloads only the days it changed. */
  public static CostData inMemory(Store store, Settings settings) {
    return new CostData(store, settings, true);
  }

  public Store store() {
    return store;
  }

  public Settings settings() {
    return settings;
  }

  /** The reader sees every write that finished before this call. */
  public <T> T read(Function<ReadSession, T> reader) {
    try (ReadSession session = new ReadSession(store, settings, current(), kept)) {
      return reader.apply(session);
    }
  }

  /** Holds something too slow to work out after every write, until it is given again. */
  public <T> void keep(Class<T> type, T value) {
    kept.put(type, value);
  }

  private @Nullable Resident current() {
    Resident known = resident;
    return !inMemory || (known != null && known.version() == store.version()) ? known : refresh();
  }

  private synchronized Resident refresh() {
    Resident known = resident;
    // Read first, so that a write which slips in below is loaded again, not missed.
    long version = store.version();
    if (known != null && known.version() == version) {
      return known;
    }
    long factsVersion = store.factsVersion();
    Set<Long> changed = store.daysChangedSince(known == null ? 0 : known.version());
    Resident fresh =
        store.read(
            handle -> {
              StoreSummary summary = StoreSummary.read(handle, settings.pricing());
              // Profiles hold their rates, so new prices mean new profiles.
              CubeBuilder cubes =
                  known != null
                          && !store.rewrittenSince(known.version())
                          && known.summary().tariff().samePricesAs(summary.tariff())
                      ? known.builder()
                      : new CubeBuilder(settings, true, Set.of());
              cubes.forget(changed);
              if (known != null && known.factsVersion() != factsVersion) {
                cubes.forgetTableSizes();
              }
              return new Resident(
                  version,
                  factsVersion,
                  summary,
                  cubes,
                  cubes.covering(
                      () -> handle, summary, Range.closed(summary.oldest(), summary.newest())),
                  new ConcurrentHashMap<>(),
                  known != null && known.factsVersion() == factsVersion
                      ? known.fromFacts()
                      : new ConcurrentHashMap<>());
            });
    fresh.cube().prepare();
    resident = fresh;
    return fresh;
  }
}
