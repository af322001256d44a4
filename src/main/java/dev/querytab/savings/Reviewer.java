package dev.querytab.savings;

import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import dev.querytab.rules.Rule;
import dev.querytab.rules.Rules;
import dev.querytab.store.Store;
import dev.querytab.store.StoreFailures;
import dev.querytab.usage.Books;
import dev.querytab.usage.Reading;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the rules after new data or a new mark, and keeps what they find for the pages and messages
 * to read. A review that fails is logged and tried again, and leaves the last good one in place.
 */
public final class Reviewer {
  private static final Duration FIRST_RETRY = Duration.ofSeconds(10);
  private static final Duration LONGEST_RETRY = Duration.ofHours(1);

  /** All that a review depends on. */
  private record Inputs(long factsVersion, Set<String> setAside, List<Fix> marked) {}

  private final Books books;
  private final List<Rule> rules;
  private final InstantSource clock;
  private final Consumer<String> log;
  private long seenVersion = -1;
  private @Nullable Inputs reviewed;
  private @Nullable Assessment good;
  private Instant retryAt = Instant.MAX;
  private Duration retryAfter = FIRST_RETRY;

  public Reviewer(Books books) {
    this(books, Rules.ALL, InstantSource.system(), System.err::println);
  }

  Reviewer(Books books, List<Rule> rules, InstantSource clock, Consumer<String> log) {
    this.books = books;
    this.rules = rules;
    this.clock = clock;
    this.log = log;
  }

  /** For books that no reviewer looks after. */
  static Review unrecorded(Reading reading) {
    Consumer<RuntimeException> report = failure -> report(failure, System.err::println);
    try {
      return new Review(
          Assessment.of(reading, Rules.ALL, List.of(), report), false, false, () -> false);
    } catch (RuntimeException e) {
      report.accept(e);
      return new Review(Assessment.failed(reading, e), false, true, () -> false);
    }
  }

  /** Says whether there was anything to review. */
  public synchronized boolean review() {
    Store store = books.store();
    long version = store.version();
    boolean retry = !clock.instant().isBefore(retryAt);
    if (version == seenVersion && !retry) {
      return false;
    }
    Inputs inputs = inputs();
    seenVersion = version;
    if (inputs.equals(reviewed) && !retry) {
      return false;
    }
    reviewed = inputs;
    // Set first, so that it holds however this attempt fails.
    retryAt = clock.instant().plus(retryAfter);
    retryAfter = Comparators.min(retryAfter.multipliedBy(2), LONGEST_RETRY);
    if (attempt(inputs.factsVersion())) {
      retryAt = Instant.MAX;
      retryAfter = FIRST_RETRY;
    }
    return true;
  }

  private Inputs inputs() {
    long factsVersion = books.store().factsVersion();
    FindingLog findings = books.store().read(FindingLog::read);
    return new Inputs(
        factsVersion,
        findings.setAside(clock.instant()),
        findings.fixes().stream().filter(fix -> !fix.noticed()).toList());
  }

  /** Says whether all went well. Each outcome ends in a write, which makes readers look again. */
  private boolean attempt(long factsVersion) {
    Store store = books.store();
    List<RuntimeException> failures = new ArrayList<>();
    Consumer<RuntimeException> onFailure =
        failure -> {
          report(failure, log);
          failures.add(failure);
        };
    Assessment earlier = good;
    Assessment assessment;
    try {
      assessment =
          books.read(
              reading ->
                  Assessment.of(
                      reading, rules, earlier == null ? List.of() : earlier.findings(), onFailure));
    } catch (RuntimeException e) {
      onFailure.accept(e);
      Assessment kept =
          earlier != null ? earlier : books.read(reading -> Assessment.failed(reading, e));
      books.keep(Review.class, new Review(kept, true, true, () -> true));
      store.write(handle -> {});
      return false;
    }
    good = assessment;
    books.keep(
        Review.class,
        new Review(assessment, true, false, () -> store.factsVersion() != factsVersion));
    store.write(handle -> FindingLog.record(handle, assessment, books.settings()));
    return failures.isEmpty();
  }

  /** A store that is past use is the caller's to deal with. */
  private static void report(RuntimeException failure, Consumer<String> log) {
    if (StoreFailures.isFatal(failure)) {
      throw failure;
    }
    log.accept("Checking for savings failed: " + Throwables.getStackTraceAsString(failure));
  }
}
