package dev.querytab.ingest.collect;

import static dev.querytab.Fixtures.TIB;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DryRunTest extends CollectorTestBase {
  private static final String SQL = "SELECT * FROM sales.orders";

  private DryRun.Result estimate(String sql) {
    return new DryRun(settings().collect(), "shop", "EU", login, new Retries(Duration.ofMillis(1)))
        .estimate(sql);
  }

  @Test
  void theQueryIsPricedAndNeverRun() {
    bigQuery.answerDryRun(SQL, TIB, "example.com:shop.sales.orders");

    assertThat(DryRun.standard(settings().collect(), "shop", "EU").estimate(SQL))
        .isEqualTo(new DryRun.Result(TIB, false, List.of("example.com:shop.sales.orders"), null));
    assertThat(bigQuery.calls).containsExactly("estimate shop EU");
    assertThat(bigQuery.queries).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      SELECT 1                                    | SELECT | PRECISE     | 0 | 0 | false |
      SELECT 1                                    | SELECT | UPPER_BOUND | 9 | 9 | true  |
      SELECT 1                                    | SELECT |             | 9 | 9 | false |
      SELECT 1                                    | SELECT | LOWER_BOUND | 9 |   | false | lower bound
      SELECT 1                                    | SELECT | UNKNOWN     | 9 |   | false | how accurate
      SELECT 1; SELECT 2                          | SCRIPT | PRECISE     | 0 |   | false | script
      select ';if'; /* ; call */ (SELECT 2);      | SCRIPT | PRECISE     | 9 | 9 | false |
      DECLARE d DATE; SELECT d                    | SCRIPT | PRECISE     | 9 | 9 | true  |
      SELECT 1; IF true THEN SELECT 2; END IF     | SCRIPT | PRECISE     | 9 |   | false | script
      CREATE TABLE d.t AS SELECT 1; SELECT 2      | SCRIPT | PRECISE     | 9 |   | false | script
      """)
  void onlyAnEstimateToRelyOnIsGiven(
      String sql,
      String type,
      String accuracy,
      long said,
      Long bytes,
      boolean upperBound,
      String problem) {
    bigQuery
        .answerDryRun(sql, said, "shop.sales.orders")
        .withObjectProperty("query")
        .put("statementType", type)
        .put("totalBytesProcessedAccuracy", accuracy);

    DryRun.Result result = estimate(sql);

    assertThat(result.bytes()).isEqualTo(bytes);
    assertThat(result.upperBound()).isEqualTo(upperBound);
    assertThat(result.tables()).containsExactly("shop.sales.orders");
    assertThat(String.valueOf(result.problem())).contains(String.valueOf(problem));
  }

  @Test
  void rowLevelSecuritysZeroIsUnknown() {
    bigQuery
        .answerDryRun(SQL, 0)
        .putObject("rowLevelSecurityStatistics")
        .put("rowLevelSecurityApplied", true);

    assertThat(estimate(SQL))
        .matches(
            result -> result.bytes() == null && result.problem().contains("row-level security"));
  }

  @Test
  void aRefusalIsTheProblemAndAPassingFaultIsRetried() {
    bigQuery.answerDryRun(SQL, TIB);
    bigQuery.fail("estimate .*", 0, 1, 400, "invalidQuery", "Unrecognized name: totl at [1:8]");
    assertThat(estimate(SQL))
        .isEqualTo(
            new DryRun.Result(
                null,
                false,
                List.of(),
                "BigQuery refused the dry run: Unrecognized name: totl at [1:8]"));

    bigQuery.fail("estimate .*", 0, 2, 503, "backendError", "Later");
    assertThat(estimate(SQL).bytes()).isEqualTo(TIB);

    bigQuery.fail("estimate .*", 401, "authError", "Unauthorized");
    assertThat(estimate(SQL).problem()).contains("gcloud auth application-default login");
  }

  @Test
  void withoutCredentialsNothingIsSent() {
    login =
        settings -> {
          throw new IOException("Your default credentials were not found.");
        };

    assertThat(estimate(SQL).problem()).contains("no working Google credentials", "were not found");
    assertThat(bigQuery.calls).isEmpty();
  }
}
