package dev.querytab.ingest.collect;

import static java.util.Objects.requireNonNull;

import dev.querytab.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What collections report: the stored status of each view, which also decides when the view is due
 * again; the progress of backfills; and the lines of the log.
 */
final class CollectionLog {
  /** An optional view may be billed for what it read before it failed, so it waits this long. */
  private static final Duration OPTIONAL_RETRY_WAIT = Duration.ofHours(6);

  private final Store store;
  private final Consumer<String> log;
  private final Map<String, String> logged = new ConcurrentHashMap<>();

  /** For each source in backfill, its first line, which has the cost, and its latest. */
  private final Map<String, List<String>> progress = new ConcurrentSkipListMap<>();

  CollectionLog(Store store, Consumer<String> log) {
    this.store = store;
    this.log = log;
  }

  @Nullable ViewStatus last(String source, SourceView view) {
    return store.read(handle -> ViewStatus.find(handle, source, view)).orElse(null);
  }

  @Nullable Instant lastSuccess(CollectionSource source, SourceView view) {
    ViewStatus status = last(source.name(), view);
    return status == null ? null : status.succeededAt();
  }

  /** For an optional view. */
  boolean isDue(String source, SourceView view, Instant now) {
    ViewStatus last = last(source, view);
    if (last == null) {
      return true;
    }
    if (last.failed()) {
      // Totals wait for the capacity views, so an outage does not hold those up.
      return (view.use() == SourceView.Use.CAPACITY
              && requireNonNull(last.problem()).kind() == CollectionProblem.Kind.UNAVAILABLE)
          || !last.attemptedAt().plus(OPTIONAL_RETRY_WAIT).isAfter(now);
    }
    return switch (view.use()) {
      case CAPACITY -> true;
      case PRICES -> !last.attemptedAt().plus(PriceCollection.INTERVAL).isAfter(now);
      default -> last.attemptedAt().isBefore(now.truncatedTo(ChronoUnit.DAYS));
    };
  }

  /** Says whether it worked. The log gets each new problem once, not at every collection. */
  boolean record(String source, SourceView view, Instant now, @Nullable CollectionProblem problem) {
    ViewStatus before = last(source, view);
    boolean worked = problem == null || !problem.isFailure();
    ViewStatus status =
        new ViewStatus(
            source,
            view,
            now,
            worked ? now : before == null ? null : before.succeededAt(),
            problem);
    store.write(status::save);
    String description = status.describe();
    if (!description.equals(logged.put(source + view, description))) {
      say(description);
    }
    return worked;
  }

  void reportProgress(CollectionSource source, String line) {
    progress.merge(
        source.name(), List.of(line), (earlier, latest) -> List.of(earlier.get(0), line));
    say(line);
  }

  List<String> progress() {
    return progress.values().stream().flatMap(List::stream).toList();
  }

  void endProgress(CollectionSource source) {
    progress.remove(source.name());
  }

  void endAllProgress() {
    progress.clear();
  }

  synchronized void say(String line) {
    log.accept(line);
  }
}
