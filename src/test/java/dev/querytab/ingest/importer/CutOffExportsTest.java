package dev.querytab.ingest.importer;

import static dev.querytab.Fixtures.job;
import static dev.querytab.Fixtures.storage;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Range;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Of 1,705 hourly jobs of $6.25, from 1 June to 11 August 2026 in Pacific time. */
class CutOffExportsTest extends ImportTestBase {
  private static final int ALL = 1705;

  private String jobs(String name, boolean counted, IntStream hours) {
    return cli.write(
        name,
        "job_id,end_time,total_bytes_billed,exported_from,exported_at"
            + (counted ? ",exported_rows\n" : "\n")
            + hours
                .mapToObj(
                    hour ->
                        "j%d,%d,1099511627776,1780297200,1786435200%s\n"
                            .formatted(hour, 1780299000 + hour * 3600L, counted ? "," + ALL : ""))
                .collect(joining()));
  }

  /** Of the days between these. An unknown day has no row. */
  private List<String> coverage(String from, String to) {
    JsonNode days = cli.json("spend", "--by", "day", "--from", "2026-06-01", "--to", "2026-08-10");
    return Streams.stream(days.get("rows"))
        .filter(day -> Range.closed(from, to).contains(day.get("key").asText()))
        .map(day -> day.get("coverage").asText())
        .distinct()
        .toList();
  }

  private void assertWhole() {
    // 288 hours at $6.25.
    assertThat(cost(cli.total("--from", "2026-07-20", "--to", "2026-07-31"))).isEqualTo("1800");
    assertThat(coverage("2026-06-01", "2026-08-10")).containsExactly("complete");
  }

  @Test
  void fewerRowsThanTheQueryFoundAreRefused() {
    assertThat(assertRefused(jobs("cut.csv", true, IntStream.range(0, 1234))))
        .contains("has 1,234 rows, but its query found 1,705");
  }

  @Test
  void aThousandRowsWithoutACountVouchForNoDay() {
    assertThat(imported(jobs("cut.csv", false, IntStream.range(0, 1000))).err())
        .contains("exactly 1,000 rows");

    assertThat(coverage("2026-06-02", "2026-07-10")).containsExactly("partial");
    assertThat(coverage("2026-07-20", "2026-07-31")).isEmpty();
    assertThat(cli.total("--from", "2026-07-23", "--to", "2026-07-31").get("cost").isNull())
        .isTrue();
  }

  @Test
  void aSilentEndOfAFileWithoutACountStaysUnknown() {
    // Hour 500 is on 21 June, and hour 1,233 on 22 July.
    imported(jobs("cut.csv", false, IntStream.range(500, 1234)));

    assertThat(coverage("2026-06-01", "2026-06-20")).isEmpty();
    assertThat(coverage("2026-06-22", "2026-07-21")).containsExactly("complete");
    assertThat(coverage("2026-07-23", "2026-08-10")).isEmpty();
  }

  @Test
  void aWholeFileWithoutACountStillVouchesForItsSpan() {
    imported(jobs("all.csv", false, IntStream.range(0, ALL)));
    assertWhole();
  }

  @Test
  void partsOfAnyNameMakeOneExportIfTheyAreAllThere() {
    String start = jobs("start.csv", true, IntStream.range(0, 600));
    String copy = jobs("start (1).csv", true, IntStream.range(0, 600));
    String middle = jobs("middle.csv", true, IntStream.range(600, 1200));
    String end = jobs("end.csv", true, IntStream.range(1200, ALL));
    assertThat(assertRefused(start, copy, end)).contains("has 1,105 rows");

    String other = cli.ndjson(job("other").at("2026-07-01T18:00:00Z").without("project_id"));
    assertThat(imported(end, other, start, middle).out())
        .contains("end.csv and 2 more parts: 1,705 jobs", other + ": 1 job");
    assertWhole();
  }

  @Test
  void numberedPartsWithoutACountVouchOnlyWithoutAGap() {
    String[] parts = new String[3];
    for (int part = 0; part < parts.length; part++) {
      int own = part;
      parts[part] =
          jobs(
              "jobs-%012d.csv".formatted(part),
              false,
              IntStream.range(0, ALL).filter(hour -> hour % 3 == own));
    }
    imported(parts[0]);
    imported(parts[0], parts[2]);
    assertThat(coverage("2026-06-01", "2026-08-10")).containsExactly("partial");

    imported(parts[2], parts[0], cli.write("jobs-000000000003.csv", ""), parts[1]);
    assertWhole();
  }

  @Test
  void tableSizesAreRefusedUnlessWhole() {
    assertThat(
            assertRefused(
                tables(100, null),
                tables(7, 8),
                cli.write("sizes-000000000001.json", storage("d", "LOGICAL", 1, 1).toString())))
        .contains("exactly 100 rows", "has 7 rows, but its query found 8", "named like a part");

    assertThat(imported(tables(100, 100)).out()).contains("100 tables");
  }

  private String tables(int rows, Integer stated) {
    return cli.ndjson(
        IntStream.range(0, rows)
            .mapToObj(index -> storage("d" + index, "LOGICAL", 1, 1).with("exported_rows", stated))
            .toArray());
  }

  @Test
  void aListThatBreaksOffBetweenRowsIsRefused() {
    assertThat(assertRefused(cli.write("jobs.json", "[" + job("a") + ",\n"))).contains("cut off");
  }
}
