package dev.querytab.savings.tracking;

import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.savings.rules.SavingsRule;
import dev.querytab.savings.rules.SavingsRules;
import dev.querytab.store.Store;
import dev.querytab.store.StoreFailures;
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
public final class SavingsReviewer {
  private static final Duration FIRST_RETRY = Duration.ofSeconds(10);
  private static final Duration LONGEST_RETRY = Duration.ofHours(1);

  /** All that a review depends on. */
  private record Inputs(long factsVersion, Set<String> setAside, List<Fix> marked) {}

  private final CostData costData;
  private final List<SavingsRule> rules;
  private final InstantSource clock;
  private final Consumer<String> log;
  private long seenVersion = -1;
  private @Nullable Inputs reviewed;
  private @Nullable RuleRun good;
  private Instant retryAt = Instant.MAX;
  private Duration retryAfter = FIRST_RETRY;

  public SavingsReviewer(CostData costData) {
    this(costData, SavingsRules.ALL, InstantSource.system(), System.err::println);
  }

  SavingsReviewer(
      CostData costData, List<SavingsRule> rules, InstantSource clock, Consumer<String> log) {
    this.costData = costData;
    this.rules = rules;
    this.clock = clock;
    this.log = log;
  }

  /** For books that no reviewer looks after. */
  static LatestReview unrecorded(ReadSession session) {
    Consumer<RuntimeException> report = failure -> report(failure, System.err::println);
    try {
      return new LatestReview(
          RuleRun.of(session, SavingsRules.ALL, List.of(), report), false, false, () -> false);
    } catch (RuntimeException e) {
      report.accept(e);
      return new LatestReview(RuleRun.failed(session, e), false, true, () -> false);
    }
  }

  /** Says whether there was anything to review. */
  public synchronized boolean review() {
    Store store = costData.store();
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
    long factsVersion = costData.store().factsVersion();
    FindingLog findings = costData.store().read(FindingLog::read);
    return new Inputs(
        factsVersion,
        findings.setAside(clock.instant()),
        findings.fixes().stream().filter(fix -> !fix.noticed()).toList());
  }

  /** Says whether all went well. Each outcome ends in a write, which makes readers look again. */
  private boolean attempt(long factsVersion) {
    Store store = costData.store();
    List<RuntimeException> failures = new ArrayList<>();
    Consumer<RuntimeException> onFailure =
        failure -> {
          report(failure, log);
          failures.add(failure);
        };
    RuleRun earlier = good;
    RuleRun assessment;
    try {
      assessment =
          costData.read(
              session ->
                  RuleRun.of(
                      session, rules, earlier == null ? List.of() : earlier.findings(), onFailure));
    } catch (RuntimeException e) {
      onFailure.accept(e);
      RuleRun kept =
          earlier != null ? earlier : costData.read(session -> RuleRun.failed(session, e));
      costData.keep(LatestReview.class, new LatestReview(kept, true, true, () -> true));
      store.write(handle -> {});
      return false;
    }
    good = assessment;
    costData.keep(
        LatestReview.class,
        new LatestReview(assessment, true, false, () -> store.factsVersion() != factsVersion));
    store.write(handle -> FindingLog.record(handle, assessment, costData.settings()));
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
