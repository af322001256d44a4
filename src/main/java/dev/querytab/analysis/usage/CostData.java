package dev.querytab.analysis.usage;

import com.google.common.collect.Range;
import dev.querytab.config.Settings;
import dev.querytab.config.SettingsHolder;
import dev.querytab.store.Store;
import java.time.Clock;
import java.util.Set;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The store, with the settings that price and attribute its facts. Every reader starts here. */
public final class CostData {
  /** A result holds for as long as the version that it was computed at is current. */
  public record Version(long store, long settings) {}

  /** What is kept until the settings are replaced. */
  record Configured(Settings settings, long version, Memo.Values memos) {}

  /** What a server keeps in memory, as of one version of the store. */
  record Loaded(
      Configured configured,
      long version,
      long factsVersion,
      StoreSummary summary,
      CubeBuilder builder,
      Cube cube,
      Memo.Values memos,
      Memo.Values factMemos) {}

  private final Store store;
  private final SettingsHolder settings;
  private final Clock clock;
  private final boolean inMemory;
  private @Nullable Configured configured;
  private volatile @Nullable Loaded loaded;

  private CostData(Store store, SettingsHolder settings, Clock clock, boolean inMemory) {
    this.store = store;
    this.settings = settings;
    this.clock = clock;
    this.inMemory = inMemory;
  }

  /** For a command: each session loads just the days it needs. */
  public static CostData onDemand(Store store, Settings settings, Clock clock) {
    return new CostData(store, new SettingsHolder(settings), clock, false);
  }

  /** For a server: all usage stays in memory, and a write reloads only the days it changed. */
  public static CostData inMemory(Store store, SettingsHolder settings, Clock clock) {
    return new CostData(store, settings, clock, true);
  }

  public Store store() {
    return store;
  }

  /** The settings in force now. Do not keep them; within a read, use the session's. */
  public Settings settings() {
    return settings.get();
  }

  public Clock clock() {
    return clock;
  }

  public Version version() {
    return new Version(store.version(), settings.versioned().version());
  }

  /** The reader sees every write, and every change of settings, that finished before this call. */
  public <T> T read(Function<ReadSession, T> reader) {
    Loaded current = inMemory ? loaded() : null;
    try (ReadSession session =
        new ReadSession(
            store, clock, current == null ? configured() : current.configured(), current)) {
      return reader.apply(session);
    }
  }

  private synchronized Configured configured() {
    SettingsHolder.Versioned current = settings.versioned();
    if (configured == null || configured.version() != current.version()) {
      configured = new Configured(current.settings(), current.version(), new Memo.Values());
    }
    return configured;
  }

  private Loaded loaded() {
    Loaded known = loaded;
    return known != null && isCurrent(known) ? known : reload();
  }

  private boolean isCurrent(Loaded known) {
    return version().equals(new Version(known.version(), known.configured().version()));
  }

  private synchronized Loaded reload() {
    Loaded known = loaded;
    if (known != null && isCurrent(known)) {
      return known;
    }
    Configured current = configured();
    Loaded reusable =
        known != null && known.configured().version() == current.version() ? known : null;
    // Read before the data, so that a write which lands meanwhile is loaded again, not missed.
    long version = store.version();
    long factsVersion = store.factsVersion();
    Loaded fresh = store.read(handle -> load(handle, current, version, factsVersion, reusable));
    fresh.cube().prepare();
    loaded = fresh;
    return fresh;
  }

  private Loaded load(
      Handle handle, Configured current, long version, long factsVersion, @Nullable Loaded known) {
    StoreSummary summary = StoreSummary.read(handle, current.settings().pricing(), clock);
    CubeBuilder builder;
    // Job groups hold their rates, so new prices need a new builder.
    if (known != null
        && !store.rewrittenSince(known.version())
        && known.summary().rateTable().samePricesAs(summary.rateTable())) {
      builder = known.builder();
      builder.forget(store.daysChangedSince(known.version()));
      if (known.factsVersion() != factsVersion) {
        builder.forgetTableSizes();
      }
    } else {
      builder = new CubeBuilder(current.settings(), true, Set.of());
    }
    return new Loaded(
        current,
        version,
        factsVersion,
        summary,
        builder,
        builder.covering(() -> handle, summary, Range.closed(summary.oldest(), summary.newest())),
        new Memo.Values(),
        known != null && known.factsVersion() == factsVersion
            ? known.factMemos()
            : new Memo.Values());
  }
}
