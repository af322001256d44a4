package dev.querytab.savings;

import dev.querytab.capacity.Remainder;
import dev.querytab.capacity.WhatIf;
import dev.querytab.evidence.Evidence;
import dev.querytab.rules.Check;
import dev.querytab.rules.Finding;
import dev.querytab.rules.Inquiry;
import dev.querytab.rules.Rule;
import dev.querytab.rules.Rules;
import dev.querytab.spend.Spend;
import dev.querytab.usage.Reading;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What every rule found at one time.
 *
 * @param asOf the end of the newest data
 * @param daysOfJobs how much of the last month the jobs cover
 * @param anyData whether there was a job or a table to look at
 */
record Assessment(
    Instant asOf,
    boolean anyData,
    long daysOfJobs,
    @Nullable BigDecimal monthlyStorage,
    List<Check> checks,
    SqlCoverage sql,
    Remainder remaining,
    List<WhatIf> whatIfs,
    FollowUp followUp) {
  /** Stands in where the first review failed, since pages and alerts must go on without it. */
  static Assessment failed(Reading reading, RuntimeException failure) {
    return new Assessment(
        reading.inventory().newest(),
        false,
        0,
        null,
        Rules.ALL.stream().map(rule -> Inquiry.failed(rule, failure)).toList(),
        new SqlCoverage(0, 0, null),
        Remainder.ALL,
        List.of(),
        FollowUp.NONE);
  }

  /**
   * A rule that fails keeps its earlier findings, so that they do not pass for fixed.
   *
   * @param onFailure told of each such rule's exception
   */
  static Assessment of(
      Reading reading,
      List<Rule> rules,
      List<Finding> earlier,
      Consumer<RuntimeException> onFailure) {
    Evidence evidence = new Evidence(reading);
    FindingLog log = FindingLog.read(reading.handle());
    Instant now = Instant.now();
    Set<String> failed = new HashSet<>();
    Inquiry.Results results =
        Inquiry.runAll(
            rules,
            evidence,
            id -> log.isOpen(id, now),
            log.setAside(now)::contains,
            (rule, failure) -> {
              failed.add(rule.id());
              onFailure.accept(failure);
            });
    List<Check> checks =
        results.checks().stream()
            .map(check -> failed.contains(check.rule()) ? keeping(earlier, check) : check)
            .toList();
    Stream<Instant> snapshots =
        evidence.tables().stream()
            .map(table -> table.day().atTime(LocalTime.NOON).toInstant(ZoneOffset.UTC));
    Instant asOf =
        reading.inventory().hasJobs()
            ? evidence.end()
            : snapshots.max(Comparator.naturalOrder()).orElse(now);
    Spend month = new Spend(reading, evidence.month());
    return new Assessment(
        asOf,
        reading.inventory().hasJobs() || !evidence.tables().isEmpty(),
        (long) Math.ceil(month.mostDaysCovered()),
        evidence.storage().cost(),
        checks,
        SqlCoverage.of(evidence),
        results.remaining(),
        results.whatIfs(),
        FollowUp.of(evidence, log, findings(checks), asOf));
  }

  private static Check keeping(List<Finding> earlier, Check failed) {
    return new Check(
        failed.rule(),
        failed.title(),
        earlier.stream().filter(finding -> finding.rule().equals(failed.rule())).toList(),
        0,
        failed.gaps());
  }

  List<Finding> findings() {
    return findings(checks);
  }

  private static List<Finding> findings(List<Check> checks) {
    return checks.stream().flatMap(check -> check.findings().stream()).toList();
  }
}
