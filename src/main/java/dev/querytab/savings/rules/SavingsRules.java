package dev.querytab.savings.rules;

import dev.querytab.googlesql.lint.SqlRules;
import java.util.List;
import java.util.stream.Stream;

/** The list of all savings rules: those on jobs and storage, and one for each SQL rule. */
public final class SavingsRules {
  public static final List<SavingsRule> ON_JOBS_AND_STORAGE =
      List.of(
          new CacheDefeated(),
          new RunsTooOften(),
          new RepeatedAggregation(),
          new CostlyRefresh(),
          new UnprunedTable(),
          new OptionalPartitionFilter(),
          new HiddenFullScan(),
          new FullRebuild(),
          new UnreadPipeline(),
          new RowByRowDml(),
          new NeedlessStreaming(),
          new PaidFailures(),
          new ShuffleSpill(),
          new SkewedStage(),
          new ExplodingJoin(),
          new NoGuardRail(),
          new PricingModel(),
          new StorageBillingModel(),
          new LongTimeTravel(),
          new UnusedTable(),
          new ForgottenCopy(),
          new StagingNeverExpires(),
          new OldPartitions(),
          new DateShards(),
          new StoppedLoading());

  public static final List<SavingsRule> ALL =
      Stream.concat(
              ON_JOBS_AND_STORAGE.stream(),
              SqlRules.ON_JOBS.stream().<SavingsRule>map(SqlFault::new))
          .toList();

  private SavingsRules() {}
}
