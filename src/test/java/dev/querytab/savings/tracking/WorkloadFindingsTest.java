package dev.querytab.savings.tracking;

import static dev.querytab.Fixtures.GIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.Fixtures;
import dev.querytab.config.Settings;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.savings.rules.Finding;
import dev.querytab.savings.rules.FindingSubject;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A finding and its fix stay with a workload while its SQL changes. */
class WorkloadFindingsTest extends LedgerTestBase {
  private static final String MODEL = "dbt: model.shop.summary";
  private static final String RULE = "full-rebuild";

  /** Replaces a large table whole, which is the fault. */
  static Fixtures.Export rebuild(String dataset, String columns, double tib) {
    return model(
        dataset,
        "CREATE_TABLE_AS_SELECT",
        "CREATE OR REPLACE TABLE %s.summary AS SELECT %s FROM sales.orders"
            .formatted(dataset, columns),
        tib);
  }

  static Fixtures.Export incremental(double tib) {
    return model(
        "sales",
        "MERGE",
        "MERGE sales.summary USING sales.orders ON id = order_id WHEN NOT MATCHED THEN INSERT ROW",
        tib);
  }

  private static Fixtures.Export model(String dataset, String type, String sql, double tib) {
    return query(
            "/* {\"app\": \"dbt\", \"node_id\": \"model.shop.summary\"} */ " + sql, "orders", tib)
        .with("statement_type", type)
        .with("destination_table", Fixtures.table(dataset, "summary"));
  }

  private static Fixtures.Export task(Fixtures.Export job) {
    return job.labels("airflow-dag=nightly", "airflow-task=load");
  }

  private static Fixtures.Export looker(Fixtures.Export job) {
    return job.labels("looker-context-user_id=7");
  }

  @BeforeEach
  void tables() {
    company.table(
        "summary",
        new StoredBytes(2 * GIB, 0L, 2 * GIB, 0L, 0L, 0L),
        "BASE TABLE",
        400,
        0,
        10,
        FIXED,
        50);
    daily(70, 0, query("SELECT a FROM sales.summary", "summary", 0).by("bo@example.com"));
  }

  private Finding only(String rule, int daysAgo) {
    company.review(daysAgo);
    assertThat(open(rule)).as("%s days ago", daysAgo).extracting(Finding::title).hasSize(1);
    return open(rule).get(0);
  }

  @Test
  void aModelHasOneFindingOnItsProductionSqlAtItsPresentCost() {
    daily(40, 5, rebuild("sales", "a", 1));
    for (String schema : List.of("ci_pr_1", "ci_pr_2", "dev_bo")) {
      company.table(schema + ".summary", 2);
      daily(40, 0, rebuild(schema, "a", 3));
    }
    Finding before = only(RULE, 5);
    assertThat(before.subject().key()).isEqualTo(MODEL);
    assertThat(before.subject().name()).isEqualTo("summary");
    assertThat(before.atStake()).isEqualByComparingTo("187.5");

    // From the first run of the edit on, 2 TiB a day are $375 a month.
    daily(5, 0, rebuild("sales", "a, b", 2));
    for (int daysAgo : List.of(4, 0)) {
      Finding after = only(RULE, daysAgo);
      assertThat(after.id()).isEqualTo(before.id());
      assertThat(after.subject().query()).isNotEqualTo(before.subject().query());
      assertThat(after.atStake()).isEqualByComparingTo("375");
    }
    assertThat(company.savings().ledger()).isEmpty();
    assertThat(open("unread-pipeline")).as("on the copies, which nothing reads").isEmpty();
  }

  @Test
  void oneFullRefreshOfAnIncrementalModelIsNoEdit() {
    daily(30, 1, incremental(0.25));
    daily(1, 0, rebuild("sales", "a", 5));
    company.review(0);
    assertThat(open(RULE)).isEmpty();
  }

  @Test
  void aDismissalOutlivesAnEdit() {
    daily(40, FIXED, rebuild("sales", "a", 1));
    String id = only(RULE, FIXED).id();
    actions(FIXED).dismiss(id, "It is small");
    daily(FIXED, 0, rebuild("sales", "a, b", 1));
    assertThat(company.review(0).finding(id)).isPresent();
    assertThat(open(RULE)).isEmpty();
  }

  /** The version that was fixed cost 3 TiB a day, and the one before it 1: 2.75 x $187.50. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anEditThatFixesItIsCreditedWithTheDifference(boolean marked) {
    daily(60, FIXED + 10, rebuild("sales", "a", 1));
    daily(FIXED + 10, FIXED, rebuild("sales", "a, b", 3));
    daily(FIXED + 2, FIXED - 3, rebuild("ci_pr_1", "a, b", 9));
    String id = only(RULE, FIXED).id();
    if (marked) {
      actions(FIXED).done(id);
    }
    daily(FIXED, 0, incremental(0.25));
    assertThat(lines()).containsExactly(RULE + " 515.63");
    assertThat(company.savings().ofWorkload(MODEL).fixes()).hasSize(1);
  }

  @Test
  void anEditThatLeavesItAsCostlySavesNothing() {
    daily(50, FIXED, rebuild("sales", "a", 1));
    String id = only(RULE, FIXED).id();
    daily(FIXED, 0, incremental(1));
    assertThat(lines()).isEmpty();
    actions(FIXED).done(id);
    assertThat(lines()).containsExactly(RULE + " 0.00");
  }

  @Test
  void anEditThatHalvesItAndLeavesTheFaultKeepsItsLineWhenTheFindingReopens() {
    daily(70, 40, rebuild("sales", "a, b", 1));
    String id = done(RULE, 40).get(0);
    daily(40, FIXED, rebuild("sales", "a", 0.5));
    company.review(20);
    assertThat(open(RULE)).isEmpty();
    daily(FIXED, 0, rebuild("sales", "a", 0.5));
    assertThat(only(RULE, 0).id()).isEqualTo(id);
    assertThat(lines()).containsExactly(RULE + " 93.75");
  }

  @Test
  void aModelThatWasRenamedSavedNothingThatCanBeTold() {
    daily(50, FIXED, rebuild("sales", "a", 1));
    done(RULE, FIXED);
    daily(
        FIXED,
        0,
        rebuild("sales", "a, b", 1)
            .sql(
                "/* {\"app\": \"dbt\", \"node_id\": \"model.shop.digest\"} */ SELECT a FROM sales.orders"));
    assertThat(onlyLine().status()).contains("unknown", "taken its place: digest");
  }

  /** Both tasks fall from 1 TiB a day to a quarter, while a third grows: 2 x 0.75 x $187.50. */
  @Test
  void aDagHasOneFindingAndItsOtherTasksAreNoPartOfTheFix() {
    daily(50, FIXED, task(star("paid")));
    daily(50, FIXED, task(star("sent")));
    daily(50, FIXED, task(narrow("late", 10)));
    Finding finding = only("select-star", FIXED);
    assertThat(finding.title()).contains("nightly", "and 1 more of its queries");
    assertThat(finding.atStake()).isEqualByComparingTo("375");
    daily(FIXED, 0, task(narrow("paid", 0.25)));
    daily(FIXED, 0, task(narrow("sent", 0.25)));
    daily(FIXED, 0, task(narrow("late", 12)));
    assertThat(lines()).containsExactly("select-star 281.25");
  }

  /**
   * One task falls from 1 TiB a day to a quarter. The other, of half a TiB, may have left the DAG.
   */
  @Test
  void aLesserPartThatCannotBeMeasuredIsLeftOut() {
    daily(50, FIXED, task(star("paid")));
    daily(50, FIXED - 9, task(star("sent").billed(512 * GIB)));
    done("select-star", FIXED);
    daily(FIXED, 0, task(narrow("paid", 0.25)));
    daily(FIXED - 9, 0, narrow("sent", 0.5).by("cy@example.com"));
    LedgerLine line = onlyLine();
    assertThat(line.monthlySaving()).isEqualByComparingTo("140.625");
    assertThat(line.status()).contains("A lesser part of the work is left out");
  }

  @Test
  void itsOwnerIsTheWorkloads() {
    daily(30, 0, rebuild("sales", "a", 1));
    company.settings =
        Settings.parse(
            Path.of("unused"),
            "config",
            "{zone: UTC, teams: [{team: finance, user: ada@example.com}]}",
            Map.of());
    Finding finding = only(RULE, 0);
    assertThat(finding.owner()).isEqualTo("finance");
    assertThat(finding.teamBesideOwner()).isNull();
  }

  @Test
  void aBiToolsFindingIsOnItsOneQueryAndMeasuredWithoutTheRest() {
    daily(50, FIXED, looker(star("paid")));
    for (char flag = 'a'; flag < 'k'; flag++) {
      daily(50, FIXED, looker(narrow("flag_" + flag, 1)));
      daily(FIXED, 0, looker(narrow("flag_" + flag, 0.5)));
    }
    Finding finding = only("select-star", FIXED);
    assertThat(finding.subject().kind()).isEqualTo(FindingSubject.Kind.QUERY);
    assertThat(company.savings().ofWorkload("Looker: queries on sales.orders").findings())
        .extracting(OpenFinding::finding)
        .contains(finding);
    daily(FIXED, 0, looker(narrow("paid", 0.25)));
    assertThat(lines()).containsExactly("select-star 140.63");
  }

  /** Every run is cancelled after spending, so all of 1 + 3 TiB a day can be saved. */
  @Test
  void workloadsThatShareAQueryShareItsSaving() {
    daily(30, 0, task(narrow("paid", 1)).failed("stopped"));
    daily(30, 0, narrow("paid", 3).labels("airflow-dag=hourly").failed("stopped"));
    Finding finding = only("paid-failures", 0);
    assertThat(finding.saving()).isEqualByComparingTo("750");
    assertThat(cents(company.savings().ofWorkload("Airflow: nightly").monthlySaving()))
        .isEqualTo("187.50");
    assertThat(cents(company.savings().ofWorkload("Airflow: hourly").monthlySaving()))
        .isEqualTo("562.50");
    assertThat(company.savings().ofWorkload(MODEL).monthlySaving()).isNull();
    Dimension workload = Dimension.Kind.WORKLOAD.dimension();
    assertThat(company.savings().openFindings(List.of(new Condition(workload, "Airflow: nightly"))))
        .extracting(OpenFinding::finding)
        .contains(finding);
    assertThat(company.savings().openFindings(List.of(new Condition(workload, MODEL)))).isEmpty();
  }
}
