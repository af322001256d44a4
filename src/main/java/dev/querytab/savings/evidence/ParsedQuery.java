package dev.querytab.savings.evidence;

import com.google.common.collect.Lists;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.googlesql.lint.Aggregation;
import dev.querytab.googlesql.lint.Remark;
import dev.querytab.googlesql.lint.SqlReview;
import dev.querytab.googlesql.lint.TableLayouts;
import dev.querytab.googlesql.lint.TableScan;
import dev.querytab.googlesql.text.Fingerprint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a query's stored SQL says. The tree itself is many times the text's size, and is let go.
 *
 * @param problem why it does not parse; null if it does
 * @param random whether it calls a function that is meant to differ on every run
 */
public record ParsedQuery(
    SqlReview.@Nullable Problem problem,
    List<TableScan> scans,
    List<Remark> remarks,
    @Nullable Aggregation aggregation,
    boolean singleRowDml,
    boolean random) {
  private static final int AT_ONCE = 2000;
  private static final Pattern RANDOM =
      Pattern.compile("(?i)\\b(RAND|GENERATE_UUID|SESSION_USER)\\s*\\(|\\bTABLESAMPLE\\b");

  /** By fingerprint, for those that have a stored text. */
  static Map<String, ParsedQuery> read(
      ReadSession session, List<String> fingerprints, Function<String, TableLayouts> layouts) {
    Map<String, ParsedQuery> texts = new HashMap<>();
    forEachSql(
        session, fingerprints, (query, sql) -> texts.put(query, of(sql, layouts.apply(query))));
    return texts;
  }

  /** Passes on the fingerprint and the stored text of each that has one. */
  public static void forEachSql(
      ReadSession session,
      List<String> fingerprints,
      BiConsumer<String, String> fingerprintAndSql) {
    for (List<String> some : Lists.partition(fingerprints, AT_ONCE)) {
      session
          .query("savings/evidence/texts")
          .bind(
              "fingerprints",
              some.stream()
                  .map(key -> String.valueOf(Fingerprint.parse(key).value()))
                  .collect(Collectors.joining(",")))
          .map(
              (row, context) ->
                  Map.entry(
                      new Fingerprint(row.getLong("fingerprint")).toString(),
                      row.getString("text")))
          .forEach(text -> fingerprintAndSql.accept(text.getKey(), text.getValue()));
    }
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
