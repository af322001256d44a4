package dev.querytab.ingest.importer;

import static dev.querytab.Fixtures.job;
import static dev.querytab.ingest.collect.BillRows.charge;
import static dev.querytab.ingest.collect.BillRows.commitment;
import static dev.querytab.ingest.collect.BillRows.minute;
import static dev.querytab.ingest.collect.BillRows.second;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.querytab.CliTestBase;
import dev.querytab.Fixtures;
import dev.querytab.app.cli.Cli;
import dev.querytab.ingest.collect.BillRows;
import dev.querytab.ingest.collect.StoredBill;
import dev.querytab.store.DuckDb;
import dev.querytab.store.Store;
import dev.querytab.store.coverage.CollectedRanges;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Plain exports of the capacity views, of the billing export and of storage by day. */
class BillImportTest extends CliTestBase {
  private StoredBill bill;

  @BeforeEach
  void openBill() {
    bill = new StoredBill(cli.data());
  }

  /** CSV holds records as JSON text, as TO_JSON_STRING writes them. */
  private void load(String format, Fixtures.Export... rows) throws SQLException, IOException {
    List<ObjectNode> nodes = Stream.of(rows).map(row -> row.node().deepCopy()).toList();
    if (format.equals("csv")) {
      nodes.forEach(
          row ->
              row.properties().stream()
                  .filter(cell -> cell.getValue().isContainerNode())
                  .forEach(cell -> cell.setValue(TextNode.valueOf(cell.getValue().toString()))));
    }
    String name = cli.ndjson(nodes.stream().map(ObjectNode::removeNulls).toArray());
    if (!format.equals("json")) {
      try (Connection duckdb = DuckDb.connect("", "256MB", false);
          Statement statement = duckdb.createStatement()) {
        statement.execute(
            "COPY (FROM read_json('%s')) TO '%s'"
                .formatted(home.resolve(name), home.resolve("view." + format)));
      }
      name = "view." + format;
    }
    Files.setLastModifiedTime(
        home.resolve(name), FileTime.from(Instant.parse("2026-07-12T00:00:00Z")));
    Cli.Result result = cli.run("import", name);
    assertThat(result.status()).as(result.err()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "csv", "parquet"})
  void eachIsRecognisedAndVouchesForWhatItShows(String format) throws SQLException, IOException {
    for (int time = 0; time < 2; time++) {
      load(format, BillRows.minutes());
      load(format, BillRows.commitments());
      load(format, BillRows.seconds());
      load(format, BillRows.charges());
      load(format, BillRows.storedDays());
    }

    assertThat(bill.periods()).isEqualTo(BillRows.PERIODS);
    assertThat(bill.changes()).isEqualTo(BillRows.CHANGES);
    assertThat(bill.slots()).isEqualTo(BillRows.SLOTS);
    assertThat(bill.invoice()).isEqualTo(BillRows.LINES);
    assertThat(bill.usage()).isEqualTo(BillRows.USAGE);
    assertThat(bill.spans("RESERVATIONS"))
        .containsExactly("admin us 2026-07-10 10:57:00 2026-07-10 11:02:00");
    assertThat(bill.spans("COMMITMENTS"))
        .containsExactly("admin us 2026-06-02 00:00:00 2026-07-02 00:00:00");
    assertThat(bill.spans("TIMELINE"))
        .containsExactly("shop us 2026-07-10 10:00:00 2026-07-10 10:01:03");
    try (Store store = Store.open(cli.data())) {
      assertThat(store.read(CollectedRanges::all)).as("a job's seconds are not jobs").isEmpty();
    }
  }

  @Test
  void aMinuteThatOneReservationLacksIsUnknownForAll() {
    cli.load(
        minute("10:00", 100, 0L),
        minute("10:02", 100, 0L),
        minute("10:01", 50, 0L).with("reservation_id", "admin:US.bi"));

    assertThat(bill.spans("RESERVATIONS"))
        .containsExactly(
            "admin us 2026-07-10 10:00:00 2026-07-10 10:01:00",
            "admin us 2026-07-10 10:02:00 2026-07-10 10:03:00");
    assertThat(bill.periods()).containsExactly("10:00 1 100 0 500", "10:02 1 100 0 500");
  }

  @Test
  void aPartDoesNotReplaceAStoredWhole() {
    cli.load((Object[]) BillRows.minutes());
    cli.load((Object[]) BillRows.seconds());
    cli.load((Object[]) BillRows.charges());

    cli.load(minute("10:58", 100, 150L));
    cli.load(second("a", "10:00:59", 70));
    cli.load(BillRows.charges()[1], BillRows.charges()[2]);

    assertThat(bill.periods()).isEqualTo(BillRows.PERIODS);
    assertThat(bill.slots()).isEqualTo(BillRows.SLOTS);
    assertThat(bill.invoice()).isEqualTo(BillRows.LINES);
  }

  @Test
  void rowsRepeatedByJoiningExportsCountOnce() {
    cli.load(Stream.of(BillRows.seconds(), BillRows.seconds()).flatMap(Stream::of).toArray());
    cli.load(Stream.of(BillRows.storedDays(), BillRows.storedDays()).flatMap(Stream::of).toArray());

    assertThat(bill.slots()).isEqualTo(BillRows.SLOTS);
    assertThat(bill.usage()).isEqualTo(BillRows.USAGE);
  }

  @Test
  void theDetailedExportPricesAStoredJobWhoseBytesAreHidden() {
    cli.load(job("hidden").at("2026-07-09T07:30:00Z").billed(null));

    assertThat(cli.load((Object[]) BillRows.charges()).toString())
        .contains("the bytes of 1 job", "Left out: 1 row");

    assertThat(cost(cli.total())).isEqualTo("6.25");
  }

  static Stream<Arguments> badRows() {
    Fixtures.Export good = minute("10:00", 100, 0L);
    return Stream.of(
        Arguments.of(
            "row 2, column slot_capacity: \"many\"",
            List.of(good, minute("10:01", 1, 0L).with("slot_capacity", "many"))),
        Arguments.of(
            "row 2, column period_start: an earlier row", List.of(good, minute("10:00", 100, 60L))),
        Arguments.of(
            "column reservation_id: \"etl\"",
            List.of(minute("10:00", 1, 0L).with("reservation_id", "etl"))),
        Arguments.of(
            "period_autoscale_slot_seconds is missing",
            List.of(
                minute("10:00", 1, 0L)
                    .without("period_autoscale_slot_seconds", "per_second_details"))),
        Arguments.of("exactly 100 rows", Collections.nCopies(100, good)),
        Arguments.of(
            "column action: \"SPLIT\"",
            List.of(commitment("c", "2026-07-01T00:00:00Z", "SPLIT", "ACTIVE", 1))),
        Arguments.of(
            "rewritten as a number",
            List.of(commitment("1.29541E+19", "2026-07-01T00:00:00Z", "CREATE", "ACTIVE", 1))),
        Arguments.of(
            "statement_type is missing",
            List.of(second("a", "10:00:00", 1).without("statement_type", "project_number"))),
        Arguments.of(
            "period_slot_ms is missing",
            List.of(second("a", "10:00:00", 1).without("period_slot_ms"))),
        Arguments.of(
            "column cost: \"1,234\"",
            List.of(charge("2026-07-08T07:00:00Z", "202607", 1).with("cost", "1,234"))),
        Arguments.of(
            "column invoice: its month", List.of(charge("2026-07-08T07:00:00Z", "July", 1))),
        Arguments.of(
            "column credits is missing",
            List.of(charge("2026-07-08T07:00:00Z", "202607", 1).without("credits"))),
        Arguments.of("no row whose service", List.of(BillRows.charges()[3])),
        Arguments.of(
            "row 2, column table_name: has other figures for 2026-07-05",
            List.of(
                BillRows.stored("2026-07-05", "orders", 1),
                BillRows.stored("2026-07-05", "orders", 2))),
        Arguments.of(
            "column usage_date: \"07/05/2026\"",
            List.of(BillRows.stored("07/05/2026", "orders", 1))));
  }

  @ParameterizedTest
  @MethodSource("badRows")
  void badInputIsNamedAndStoresNothing(String message, List<Fixtures.Export> rows) {
    Cli.Result result = cli.run("import", cli.ndjson(rows.toArray()));

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains(message);
    assertThat(List.of(bill.periods(), bill.changes(), bill.slots(), bill.invoice(), bill.usage()))
        .allMatch(List::isEmpty);
  }

  @Test
  void onePartOfAnExportAndTheCostTableAreRefused() {
    String part = cli.write("bill-000000000001.json", BillRows.charges()[0].toString());
    String table =
        cli.write(
            "table.csv",
            """
        Invoice number,1,
        Currency,USD,
        Service description,SKU description,Cost type,Usage start date,Usage end date,Cost ($)
        BigQuery,Analysis,Usage,2026-07-01,2026-07-31,6.25
        """);

    assertThat(cli.run("import", part).err()).contains("Join the parts");
    assertThat(cli.run("import", table).err()).contains("cost table");
  }
}
