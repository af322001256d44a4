package dev.querytab.ingest.importer;

import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.Fixtures;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A script of 10 TiB and ten slot hours: $62.50 on demand, and $0.60 in an Enterprise reservation.
 */
class ScriptAloneTest extends ImportTestBase {
  private static final long TEN_SLOT_HOURS = 36_000_000;

  private static Fixtures.Export script(String id) {
    return job(id).script().billed(10 * TIB).with("total_slot_ms", TEN_SLOT_HOURS);
  }

  private static Fixtures.Export reserved(String id) {
    return job(id).reserved("ENTERPRISE", TEN_SLOT_HOURS);
  }

  @Test
  void listedByBqBesideAReservedJob() {
    String job =
        """
        {"jobReference": {"projectId": "shop", "jobId": "%s", "location": "US"}, "state": "DONE",
         "statistics": {"endTime": "1783706400000", "totalSlotMs": "36000000", %s,
           "query": {"statementType": "%s", "totalBytesBilled": "10995116277760"}}}""";
    imported(
        cli.write(
            "ls.json",
            "[%s, %s]"
                .formatted(
                    job.formatted(
                        "a",
                        "\"reservation_id\": \"admin:US.prod\", \"edition\": \"ENTERPRISE\"",
                        "SELECT"),
                    job.formatted("s", "\"numChildJobs\": \"2\"", "SCRIPT"))));

    assertThat(cli.costs("statement")).isEqualTo(Map.of("SELECT", "0.6", "SCRIPT", "0.6"));
  }

  @Test
  void theReservedJobMayComeLaterAndThenTheStatements() {
    cli.load(script("s"));
    assertThat(cost(cli.total())).isEqualTo("62.5");

    cli.load(reserved("a").at("2026-07-11T18:00:00Z"));
    assertThat(cli.costs("statement")).isEqualTo(Map.of("SELECT", "0.6", "SCRIPT", "0.6"));

    cli.load(reserved("child").childOf("s"));
    assertThat(cli.costs("statement")).isEqualTo(Map.of("SELECT", "1.2"));
  }

  @Test
  void onlyTheNearestQueryOfItsOwnProjectCounts() {
    cli.load(
        job("on-demand").at("2026-07-01T18:00:00Z"),
        script("before").at("2026-07-02T18:00:00Z").by("before"),
        script("after").at("2026-07-09T18:00:00Z").by("after"),
        job("cached").hit().at("2026-07-09T18:00:00Z"),
        reserved("reserved"),
        script("elsewhere").with("project_id", "lab").by("elsewhere"));

    assertThat(cli.costs("user"))
        .containsAllEntriesOf(Map.of("before", "62.5", "after", "0.6", "elsewhere", "62.5"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPieceWithoutTheColumnGoesByItsProjectUntilAFullerOneSaysOtherwise(boolean thinFirst) {
    Fixtures.Export full =
        job("b").at("2026-07-20T18:00:00Z").with("total_slot_ms", TEN_SLOT_HOURS);
    String thin = full.node().deepCopy().remove(List.of("reservation_id", "edition")).toString();
    cli.load(thinFirst ? thin : reserved("a"));
    cli.load(thinFirst ? reserved("a") : thin);
    assertThat(cost(cli.total())).isEqualTo("1.2");

    // It ran on demand after all: $0.60 and 1 TiB.
    cli.load(full);
    cli.load(thin);
    assertThat(cost(cli.total())).isEqualTo("6.85");
  }
}
