package dev.querytab.savings.evidence;

import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.googlesql.lint.Aggregation;
import dev.querytab.googlesql.lint.Remark;
import dev.querytab.googlesql.lint.SqlReview;
import dev.querytab.googlesql.lint.TableLayouts;
import dev.querytab.googlesql.lint.TableScan;
import dev.querytab.store.texts.QueryTexts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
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
    List<Remark> remarks,
    @Nullable Aggregation aggregation,
    boolean singleRowDml,
    boolean random) {
  private static final Pattern RANDOM =
      Pattern.compile("(?i)\\b(RAND|GENERATE_UUID|SESSION_USER)\\s*\\(|\\bTABLESAMPLE\\b");

  /** By fingerprint, for the queries that have a stored text. */
  static Map<String, ParsedQuery> read(
      ReadSession session, List<String> fingerprints, Function<String, TableLayouts> layouts) {
    Map<String, ParsedQuery> parsed = new HashMap<>();
    new QueryTexts(session.handle())
        .forEachSample(fingerprints, (key, sql) -> parsed.put(key, of(sql, layouts.apply(key))));
    return parsed;
  }

  /** Passes on the fingerprint and text of each of these queries that has a stored text. */
  public static void forEachSql(
      ReadSession session, List<String> fingerprints, BiConsumer<String, String> action) {
    new QueryTexts(session.handle()).forEachSample(fingerprints, action);
  }

  private static ParsedQuery of(String sql, TableLayouts layouts) {
    SqlReview review = SqlReview.of(sql);
    return new ParsedQuery(
        review.problem(),
        review.scans(layouts),
        review.remarks(layouts),
        review.aggregation(),
        review.singleRowDml(),
        RANDOM.matcher(sql).find());
  }
}
