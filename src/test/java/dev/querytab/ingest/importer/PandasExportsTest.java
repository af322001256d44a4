package dev.querytab.ingest.importer;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import dev.querytab.Fixtures;
import dev.querytab.ingest.collect.BillRows;
import dev.querytab.ingest.collect.StoredBill;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The views behind the bill, as pandas' to_csv writes them, in one zip. */
class PandasExportsTest extends ImportTestBase {
  private static String csv(Fixtures.Export[] rows) {
    List<String> columns =
        Stream.of(rows).flatMap(row -> Streams.stream(row.node().fieldNames())).distinct().toList();
    StringBuilder csv = new StringBuilder("," + String.join(",", columns) + "\n");
    for (int index = 0; index < rows.length; index++) {
      csv.append(index);
      for (String column : columns) {
        csv.append(",\"").append(cell(rows[index].node().path(column))).append('"');
      }
      csv.append('\n');
    }
    return csv.toString();
  }

  private static String cell(JsonNode value) {
    if (value.isIntegralNumber()) {
      return value + ".0";
    }
    return value.isContainerNode() || value.isBoolean() ? python(value) : value.asText("");
  }

  private static String python(JsonNode value) {
    return switch (value.getNodeType()) {
      case ARRAY ->
          Streams.stream(value).map(PandasExportsTest::python).collect(joining("\n ", "[", "]"));
      case OBJECT ->
          value.properties().stream()
              .map(field -> "'" + field.getKey() + "': " + python(field.getValue()))
              .collect(joining(", ", "{", "}"));
      case STRING -> "'" + value.asText() + "'";
      case BOOLEAN -> value.asBoolean() ? "True" : "False";
      case NULL -> "None";
      default -> value.toString();
    };
  }

  @Test
  void eachGivesWhatItsJsonGives() {
    imported(
        zip(
            "bill.zip",
            "reservations.csv",
            csv(BillRows.minutes()),
            "commitments.csv",
            csv(BillRows.commitments()),
            "slots.csv",
            csv(BillRows.seconds()),
            "billing.csv",
            csv(BillRows.charges()),
            "storage.csv",
            csv(BillRows.storedDays())));

    StoredBill bill = new StoredBill(cli.data());
    assertThat(bill.periods()).isEqualTo(BillRows.PERIODS);
    assertThat(bill.changes()).isEqualTo(BillRows.CHANGES);
    assertThat(bill.slots()).isEqualTo(BillRows.SLOTS);
    assertThat(bill.invoice()).isEqualTo(BillRows.LINES);
    assertThat(bill.usage()).isEqualTo(BillRows.USAGE);
  }
}
