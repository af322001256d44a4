package dev.querytab.analysis.capacity;

import static dev.querytab.Fixtures.TIB;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.MoreCollectors;
import com.google.common.collect.Streams;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReservationStatementsTest extends Estate {
  private static JsonNode row(JsonNode answer, String option) {
    return Streams.stream(answer.get("rows"))
        .filter(row -> row.get("option").asText().equals(option))
        .collect(MoreCollectors.onlyElement());
  }

  private static String script(JsonNode answer, String option) {
    return row(answer, option).get("statements").asText();
  }

  @Test
  void theCommitmentComesLastAsACommentAndDoesNotRenew() {
    cli.load(running(START, 86_399, 200).billed(100 * TIB));
    JsonNode answer = cli.json("capacity");
    List<String> lines = script(answer, "Enterprise, 1-year commitment").lines().toList();
    assertThat(lines)
        .endsWith(
            "-- ALTER RESERVATION `shop.region-us.main` SET OPTIONS (slot_capacity = 200, autoscale_max_slots = 0);",
            "-- CREATE CAPACITY `shop.region-us.main-commitment` OPTIONS (slot_count = 200, edition = 'ENTERPRISE', plan = 'ANNUAL', renewal_plan = 'NONE');");
    assertThat(lines.get(0)).startsWith("ASSERT NOT EXISTS");
    assertThat(lines)
        .filteredOn(line -> !line.startsWith("--"))
        .noneMatch(line -> line.contains("slot_capacity = 200") || line.contains("ADMIN_PROJECT"));
    assertThat(row(answer, "Enterprise, 1-year commitment").get("warning").asText())
        .startsWith("A commitment cannot be ended or reduced");
    assertThat(notes(answer)).contains("A commitment cannot be ended or reduced");
    assertThat(script(answer, "Enterprise, fluid scaling"))
        .containsSubsequence("ASSERT", "PROJECT_OPTIONS", "CREATE RESERVATION", "ALTER PROJECT");
    assertThat(row(answer, "On demand").get("statements").isNull()).isTrue();
  }

  @Test
  void aPresentReservationIsChangedInPlaceOrLosesItsBaseline() {
    hours("main", 0, 24, 100, 0);
    cli.load(in("main", hour(1), 600, 50));
    store(24);
    JsonNode answer = cli.json("capacity");
    assertThat(script(answer, "Enterprise"))
        .hasLineCount(2)
        .startsWith("-- Projects that Querytab does not collect")
        .endsWith(
            "\nALTER RESERVATION `admin.region-us.main` SET OPTIONS (slot_capacity = 0, autoscale_max_slots = 50);");
    String release =
        "ALTER RESERVATION `admin.region-us.main` SET OPTIONS (slot_capacity = 0, autoscale_max_slots = 400);";
    assertThat(script(answer, "On demand"))
        .containsSubsequence("ASSERT", "CREATE ASSIGNMENT `admin.region-us.none.shop`", release);
    assertThat(script(answer, "Standard"))
        .containsSubsequence("CREATE RESERVATION `admin.region-us.main-new`", release);
  }

  @Test
  void noneIsGivenForAnUnknownProject() {
    cli.load(running(hour(1), 60, 50).without("project_id"));
    JsonNode row = row(cli.json("capacity"), "Enterprise");
    assertThat(row.get("statements").isNull()).isTrue();
    assertThat(row.get("warning").asText()).contains("--project");
  }

  @Test
  void noneIsGivenForAnEditionThatWouldBreakTheWork() {
    cli.load(running(hour(1), 60, 50).with("statement_type", "CREATE_MODEL"));
    assertThat(row(cli.json("capacity"), "Standard").get("statements").isNull()).isTrue();
  }
}
