package dev.querytab.lint;

import java.util.List;

/** Every SQL rule. */
public final class SqlRules {
  static final List<Rule> RULES =
      List.of(
          new SelectStar(),
          new LimitSavesNothing(),
          new MissingPartitionFilter(),
          new DefeatedPartitionFilter(),
          new WildcardWithoutSuffix(),
          new OrderByWithoutLimit(),
          new CrossJoin(),
          new SelfJoin(),
          new EqualsNull(),
          new ExactDistinct(),
          new JavascriptFunction(),
          new RepeatedCte(),
          new RegexpForLike(),
          new UnpartitionedNtile(),
          new LegacySql());

  public static final List<SqlRule> ALL = List.copyOf(RULES);

  /** Those that Savings runs over the stored text of jobs. */
  public static final List<SqlRule> ON_JOBS = ALL;

  private SqlRules() {}
}
