package dev.querytab.app.pages;

import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.querytab.CliTestBase;
import dev.querytab.Fixtures.Export;
import dev.querytab.app.pages.LineagePicture.Line;
import dev.querytab.app.pages.LineagePicture.Placed;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two DAGs feed a third, and a person reads what the first writes. A TiB costs $6.25. */
class LineagePanelTest extends CliTestBase {
  private static final String REPORT = "Airflow: report";
  private static final String PERIOD = "from=2026-07-10&to=2026-07-10";

  private static Export dag(String name, int tib) {
    return job(name).by("etl@example.com").labels("airflow-dag=" + name).billed(tib * TIB);
  }

  @BeforeEach
  void load() {
    cli.load(
        dag("clean", 4).reads("raw").writes("orders"),
        dag("sum", 8).reads("orders").writes("totals"),
        dag("report", 16).reads("totals"),
        job("look").reads("orders"));
  }

  private static List<String> fromLeftToRight(LineagePanel panel) {
    return panel.picture().boxes().stream()
        .sorted(
            Comparator.comparingInt(Placed::x)
                .thenComparing(placed -> placed.box().lines().get(0).text()))
        .map(
            placed ->
                placed.box().style() + ": " + Lists.transform(placed.box().lines(), Line::text))
        .toList();
  }

  @Test
  void aWorkloadsPageAndItsCommandAgreeWhateverTheFilter() {
    WorkloadPage.WorkloadView page =
        TestPages.open(
            cli, "", request -> WorkloadPage.of(request, REPORT), PERIOD + "&user=etl@example.com");
    LineagePanel panel = page.lineage();
    // 4 + 8 TiB, of which the person needs the first 4.
    assertThat(panel.summary())
        .isEqualTo("It cost $100, plus $75.00 upstream, at most $50.00 of that for it alone.");
    assertThat(panel.notes()).last().asString().startsWith("Filters do not apply");
    assertThat(fromLeftToRight(panel))
        .containsExactly(
            "table: [sales.raw]",
            ": [Airflow: clean, $25.00 · DAG, sales.orders]",
            "exclusive: [Airflow: sum, $50.00 · DAG, sales.totals]",
            "subject: [Airflow: report, $100 · DAG]");
    assertThat(panel.picture().arrows()).hasSize(3);
    assertThat(TestPages.column(page, "upstream", "key"))
        .containsExactly("Airflow: sum", "Airflow: clean");
    assertThat(TestPages.column(page, "upstream", "exclusive")).containsExactly("true", "false");

    JsonNode json = cli.json("workloads", "show", REPORT, "--where", "user=etl@example.com");
    assertThat(json.get("upstream_cost").asText()).isEqualTo("75");
    assertThat(json.get("upstream_at_least").asBoolean()).isFalse();
    assertThat(json.get("exclusive_upstream_cost").asText()).isEqualTo("50");
    assertThat(json.get("exclusive_upstream_at_most").asBoolean()).isTrue();
  }

  @Test
  void aTablesPageShowsBothSides() {
    TablePage.TableView page =
        TestPages.open(cli, "", request -> TablePage.of(request, "shop.sales.orders"), PERIOD);
    assertThat(page.lineage().summary())
        .isEqualTo("The jobs that feed it cost $25.00, at most $25.00 of that for it alone.");
    assertThat(TestPages.column(page, "downstream", "key"))
        .containsExactly(REPORT, "Airflow: sum", "one-off: ada@example.com");
    assertThat(TestPages.column(page, "downstream", "steps")).containsExactly("2", "1", "1");
    assertThat(page.lineage().leftOut()).isEmpty();
  }
}
