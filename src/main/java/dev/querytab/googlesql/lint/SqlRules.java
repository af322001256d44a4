package dev.querytab.googlesql.lint;

import java.util.List;
import java.util.stream.Stream;

/** Every SQL rule. */
public final class SqlRules {
  private static final List<AbstractSqlRule> ON_MASKED_TEXT =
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

  /** Savings has a rule of this name, which knows how often the query repeats. */
  public static final SqlRule CACHE_DEFEATED = new ClockDefeatsCache();

  static final List<AbstractSqlRule> RULES =
      Stream.concat(
              ON_MASKED_TEXT.stream(),
              Stream.of(
                  (AbstractSqlRule) CACHE_DEFEATED,
                  new RepeatedProbe(),
                  new ConstantCondition(),
                  new OrWithoutBrackets()))
          .toList();

  public static final List<SqlRule> ALL = List.copyOf(RULES);

  /** Those that Savings runs over stored jobs, which are single statements without literals. */
  public static final List<SqlRule> ON_JOBS = List.copyOf(ON_MASKED_TEXT);

  private SqlRules() {}
}
