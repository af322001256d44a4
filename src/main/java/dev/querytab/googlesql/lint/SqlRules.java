package dev.querytab.googlesql.lint;

import java.util.List;
import java.util.stream.Stream;

/** Every SQL rule. */
public final class SqlRules {
  /** The rules that savings runs over stored jobs, which are single statements without literals. */
  public static final List<SqlRule> ON_JOBS =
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

  /** Savings has its own rule with this id, which knows how often the query repeats. */
  public static final SqlRule CACHE_DEFEATED = new ClockDefeatsCache();

  public static final List<SqlRule> ALL =
      Stream.concat(
              ON_JOBS.stream(),
              Stream.of(
                  CACHE_DEFEATED,
                  new RepeatedProbe(),
                  new ConstantCondition(),
                  new OrWithoutBrackets()))
          .toList();

  private SqlRules() {}
}
