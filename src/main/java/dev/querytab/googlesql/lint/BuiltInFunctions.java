package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Node;
import java.util.Set;
import java.util.regex.Pattern;

/** Classifies calls of BigQuery's functions: aggregate, random, clock or user-defined. */
final class BuiltInFunctions {
  /** The aggregates that an incremental materialized view may use, whatever their argument. */
  static final Set<String> INCREMENTAL =
      Set.of(
          "APPROX_COUNT_DISTINCT",
          "AVG",
          "BIT_AND",
          "BIT_OR",
          "BIT_XOR",
          "COUNT",
          "COUNTIF",
          "HLL_COUNT.INIT",
          "LOGICAL_AND",
          "LOGICAL_OR",
          "MAX",
          "MIN",
          "SUM");

  private static final Pattern OTHER_AGGREGATES =
      Pattern.compile(
          "ANY_VALUE|M(AX|IN)_BY|CORR|VARIANCE|STDDEV|(STDDEV|VAR|COVAR)_(POP|SAMP)|\\w+_AGG"
              + "|APPROX_(QUANTILES|TOP_COUNT|TOP_SUM)|HLL_COUNT\\.MERGE\\w*|ST_EXTENT"
              + "|KLL_QUANTILES\\.(INIT|MERGE)\\w*");
  private static final Set<String> BUILT_IN_PREFIXES = Set.of("NET", "HLL_COUNT", "KLL_QUANTILES");
  private static final Set<String> RANDOM = Set.of("RAND", "GENERATE_UUID", "SESSION_USER");

  private BuiltInFunctions() {}

  /** The function's name without any SAFE prefix. */
  static String name(Expr.Call call) {
    return call.function().startsWith("SAFE.") ? call.function().substring(5) : call.function();
  }

  static boolean isAggregate(Expr expr) {
    return expr instanceof Expr.Call call
        && !call.windowed()
        && (INCREMENTAL.contains(name(call)) || OTHER_AGGREGATES.matcher(name(call)).matches());
  }

  /** A temporary function has no dot, so it passes for built in. */
  static boolean isBuiltIn(Expr.Call call) {
    int dot = name(call).lastIndexOf('.');
    return dot < 0 || BUILT_IN_PREFIXES.contains(name(call).substring(0, dot));
  }

  static boolean isRandom(Node node) {
    return node instanceof Expr.Call call && RANDOM.contains(name(call));
  }

  static boolean isClock(Node node) {
    return node instanceof Expr.Call call && name(call).startsWith("CURRENT_");
  }
}
