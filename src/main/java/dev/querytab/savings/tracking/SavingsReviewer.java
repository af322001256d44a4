package dev.querytab.savings.tracking;

import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.analysis.usage.Memo;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.savings.rules.Finding;
import dev.querytab.savings.rules.SavingsRule;
import dev.querytab.savings.rules.SavingsRules;
import dev.querytab.store.Store;
import dev.querytab.store.StoreFailures;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Runs the rules when the data, the settings or the status of a finding has changed, and keeps the
 * result for {@link SavingsReport}. A review that fails is logged and tried again, and leaves the
 * last good one in place.
 */
public final class SavingsReviewer {
  private static final Memo<LatestReview> LATEST = new Memo<>(Memo.Lifetime.UNTIL_SET_AGAIN);

  private static final Duration FIRST_RETRY = Duration.ofSeconds(10);
  private static final Duration LONGEST_RETRY = Duration.ofHours(1);

  /** All that a review depends on. */
  private record Inputs(
      long settingsVersion, long factsVersion, Set<String> setAside, List<Fix> markedDone) {}

  private final CostData costData;
  private final List<SavingsRule> rules;
  private final Consumer<String> log;
  private CostData.@Nullable Version seenVersion;
  private @Nullable Inputs reviewed;
  private Instant nextSnoozeEnd = Instant.MAX;
  private Instant retryAt = Instant.MAX;
  private Duration retryAfter = FIRST_RETRY;

  public SavingsReviewer(CostData costData) {
    this(costData, SavingsRules.ALL, System.err::println);
  }

  SavingsReviewer(CostData costData, List<SavingsRule> rules, Consumer<String> log) {
    this.costData = costData;
    this.rules = rules;
    this.log = log;
  }

  /** Where no review has run under these settings, runs one that records nothing. */
  static LatestReview latest(ReadSession session) {
    return LATEST.get(session, () -> unrecorded(session));
  }

  private static LatestReview unrecorded(ReadSession session) {
    Consumer<RuntimeException> report = failure -> report(failure, System.err::println);
    try {
      return new LatestReview(
          RuleRun.of(session, SavingsRules.ALL, List.of(), report), false, false, () -> false);
    } catch (RuntimeException e) {
      report.accept(e);
      return new LatestReview(RuleRun.failed(session, e), false, true, () -> false);
    }
  }

  /** Reviews if anything has changed or a retry is due, and returns whether it did. */
  public synchronized boolean review() {
    CostData.Version version = costData.version();
    Instant now = costData.clock().instant();
    boolean retry = !now.isBefore(retryAt);
    // A snooze ends without a write, so the version does not show it.
    if (version.equals(seenVersion) && now.isBefore(nextSnoozeEnd) && !retry) {
      return false;
    }
    long factsVersion = costData.store().factsVersion();
    FindingLog findings = costData.store().read(FindingLog::read);
    List<Fix> markedDone = findings.fixes().stream().filter(fix -> !fix.noticed()).toList();
    Inputs inputs =
        new Inputs(version.settings(), factsVersion, findings.setAside(now), markedDone);
    nextSnoozeEnd = findings.nextSnoozeEnd(now);
    seenVersion = version;
    if (inputs.equals(reviewed) && !retry) {
      return false;
    }
    reviewed = inputs;
    // Set first, so that it holds however this attempt fails.
    retryAt = now.plus(retryAfter);
    retryAfter = Comparators.min(retryAfter.multipliedBy(2), LONGEST_RETRY);
    if (attempt(factsVersion)) {
      retryAt = Instant.MAX;
      retryAfter = FIRST_RETRY;
    }
    return true;
  }

  /** Returns whether nothing failed. It always ends in a write, which drops the cached reports. */
  private boolean attempt(long factsVersion) {
    Store store = costData.store();
    List<RuntimeException> failures = new ArrayList<>();
    Consumer<RuntimeException> onFailure =
        failure -> {
          report(failure, log);
          failures.add(failure);
        };
    Consumer<Handle> record;
    try {
      record =
          costData.read(
              session -> {
                List<Finding> earlier = previous(session).map(RuleRun::findings).orElse(List.of());
                RuleRun run = RuleRun.of(session, rules, earlier, onFailure);
                LATEST.set(
                    session,
                    new LatestReview(run, true, false, () -> store.factsVersion() != factsVersion));
                return handle -> FindingLog.record(handle, run, session.settings());
              });
    } catch (RuntimeException e) {
      onFailure.accept(e);
      record =
          costData.read(
              session -> {
                RuleRun kept = previous(session).orElseGet(() -> RuleRun.failed(session, e));
                LATEST.set(session, new LatestReview(kept, true, true, () -> true));
                return handle -> {};
              });
    }
    store.writeRecords(record);
    return failures.isEmpty();
  }

  private static Optional<RuleRun> previous(ReadSession session) {
    return LATEST.ifPresent(session).map(LatestReview::run);
  }

  /** Rethrows a failure that leaves the store unusable, for the caller to deal with. */
  private static void report(RuntimeException failure, Consumer<String> log) {
    if (StoreFailures.isFatal(failure)) {
      throw failure;
    }
    log.accept("Checking for savings failed: " + Throwables.getStackTraceAsString(failure));
  }
}
