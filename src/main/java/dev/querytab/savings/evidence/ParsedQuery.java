package dev.querytab.savings.evidence;

import dev.querytab.googlesql.lint.Aggregation;
import dev.querytab.googlesql.lint.SqlReview;
import dev.querytab.googlesql.lint.TableLayouts;
import dev.querytab.googlesql.lint.TableScan;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the rules need from a query's stored SQL. The syntax tree is not kept, being many times the
 * size of the text.
 *
 * @param problem why the SQL does not parse; null if it does
 * @param random whether it calls a function that is meant to differ on every run
 */
public record ParsedQuery(
    SqlReview.@Nullable Problem problem,
    List<TableScan> scans,
    List<Fault> faults,
    @Nullable Aggregation aggregation,
    boolean singleRowDml,
    boolean random) {
  /** A remark, with the id of its SQL rule. */
  public record Fault(String rule, int line, String message) {}

  private static final Pattern RANDOM =
      Pattern.compile("(?i)\\b(RAND|GENERATE_UUID|SESSION_USER)\\s*\\(|\\bTABLESAMPLE\\b");

  static ParsedQuery of(String sql, TableLayouts layouts) {
    SqlReview review = SqlReview.of(sql);
    return new ParsedQuery(
        review.problem(),
        review.scans(layouts),
        review.remarks(layouts).stream()
            .map(remark -> new Fault(remark.rule().id(), remark.line(), remark.message()))
            .toList(),
        review.aggregation(),
        review.singleRowDml(),
        RANDOM.matcher(sql).find());
  }
}
