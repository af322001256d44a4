package dev.querytab.ingest.importer;

import static dev.querytab.Fixtures.job;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UnsupportedFilesTest extends ImportTestBase {
  private static final String CSV = "job_id,end_time,total_bytes_billed\na,2026-07-10 18:00:00,1\n";

  private final Map<String, String> expected = new LinkedHashMap<>();

  private void file(String name, String bytes, String meaning) throws IOException {
    Files.writeString(home.resolve(name), bytes, ISO_8859_1);
    expected.put(name, meaning);
  }

  private void assertEachIsNamed() {
    String said = assertRefused(expected.keySet().toArray(String[]::new));
    expected.forEach(
        (name, meaning) ->
            assertThat(said.lines().filter(line -> line.startsWith(name)))
                .singleElement()
                .asString()
                .contains(meaning));
  }

  @Test
  void filesInOtherFormats() throws IOException {
    expected.put(zip("jobs.xlsx", "[Content_Types].xml", "<Types/>"), "save the sheet as CSV");
    expected.put(zip("renamed.csv", "[Content_Types].xml", "<Types/>"), "is a spreadsheet");
    expected.put(zip("zipped.json", "jobs.json", "[]"), "End its name in .zip");
    file("jobs.tar.gz", "?", "Unpack it");
    file("jobs.avro", "Obj\1", "is an Avro file");
    file("invoice.pdf", "%PDF-1.7", "is a PDF");
    file("export-jobs.sql", "SELECT 1", "is a query, not its result");
    file("false.csv.gz", CSV, "Take the .gz off");
    file("packed.csv", "\u001f\u008b\b\0", "is gzipped");
    file("cut.parquet", "PAR1" + "\1".repeat(100), "damaged or cut off");
    file("text.parquet", CSV, "end its name in .csv");
    file("rows.json", CSV, "end its name in .csv");
    file("rows.csv", job("a").toString(), "end its name in .json");
    file(
        "powershell.json",
        new String(("\uFEFF" + job("a")).getBytes(UTF_16LE), ISO_8859_1),
        "UTF-16");
    file("latin.csv", CSV + "\u00e9,2026-07-10 18:00:00,1\n", "UTF-8");
    file("quote.csv", CSV + "b,2026-07-10 18:00:00,\"1", "quote");
    file("login.json", "<!DOCTYPE html><html>", "is a web page");
    file("empty.csv", "", "holds no rows");
    assertEachIsNamed();
  }

  @Test
  void whatToolsPrintUnlessToldOtherwise() throws IOException {
    String progress = "Waiting on bqjob_1 ... (0s) Current status: DONE   \n";
    String table = "+--------+\n| job_id |\n+--------+\n| a      |\n+--------+\n";
    file("pretty.json", progress + table, "a table that bq drew");
    file(
        "pretty.csv",
        "+---+---+\n| job_id | end_time |\n+---+---+\n| a | b |\n+---+---+\n",
        "a table that bq drew");
    file("ls.txt", "  jobId   Job Type\n ------- ----------\n  a       query\n", "--format=json");
    file(
        "error.json",
        progress + "BigQuery error in query operation: Access Denied",
        "error message");
    file("log.json", "---\ninsertId: a\n", "is YAML");
    file(
        "columns.json",
        "{\"job_id\": {\"0\": \"a\"}, \"end_time\": {\"0\": 1}}",
        "orient=\"records\"");
    assertEachIsNamed();
  }

  @Test
  void tablesThatWeCannotUse() throws IOException {
    file(
        "reports.csv",
        "Service description,SKU description,List cost ($),Unrounded subtotal ($),Subtotal ($)\nBigQuery,Analysis,12.50,12.5,12.50\n,,Subtotal,12.5,12.50\n",
        "Reports download");
    file(
        "by-project.csv",
        "Project name,Cost ($),Unrounded subtotal ($)\nshop,1,1\n",
        "billing-export.sql");
    file("focus.csv", "BilledCost,ChargePeriodStart\n1,2026-07-01\n", "FOCUS");
    file(
        "by-label.csv",
        "sku_description,cost,cost_type,key,value\nAnalysis,1,regular,team,a\n",
        "without the UNNEST");
    file("show.json", "{\"tableReference\": {}, \"numBytes\": \"1\"}", "export-storage.sql");
    file("denied.json", "{\"error\": {\"code\": 403}}", "error reply");
    assertEachIsNamed();
  }
}
