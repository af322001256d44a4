package dev.querytab.ingest.importer;

import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.Fixtures;
import dev.querytab.app.cli.Cli;
import dev.querytab.store.DuckDb;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The same two jobs, $6.25 for growth and $3.125 unlabelled, as each tool writes them. */
class ImportFormatsTest extends ImportTestBase {
  private static final String HEADER =
      "job_id,end_time,user_email,total_bytes_billed,cache_hit,reservation_id,labels,query\n";
  private static final String FIRST =
      "a,2026-07-10 18:00:00.1 UTC,ada@x,1099511627776,false,,\"[{\"\"key\"\":\"\"team\"\",\"\"value\"\":\"\"growth\"\"}]\",\"SELECT 'a,b;'\nFROM d.t\"\n";
  private static final String SECOND =
      "b,2026-07-10 18:00:00 UTC,bo@x,549755813888,false,,[],SELECT 2\n";
  private static final String CSV = HEADER + FIRST + SECOND;

  private static final String PROGRESS =
      "\rWaiting on bqjob_r5_01 ... (0s) Current status: RUNNING\r      ".repeat(15)
          + "\rWaiting on bqjob_r5_01 ... (15s) Current status: DONE   \n";
  private static final String FIRST_JSON =
      "{\"job_id\":\"a\",\"end_time\":\"2026-07-10 18:00:00\",\"total_bytes_billed\":\"1099511627776\",\"labels\":[{\"key\":\"team\",\"value\":\"growth\"}]}";
  private static final String SECOND_JSON =
      "{\"job_id\":\"b\",\"end_time\":\"2026-07-10 18:00:00\",\"total_bytes_billed\":\"549755813888\"}";

  private final Fixtures.Export first = job("a").labels("team=growth");
  private final Fixtures.Export second = job("b").billed(TIB / 2);

  private void assertImports(String file) {
    imported(file);
    assertThat(cli.costs("label:team")).isEqualTo(Map.of("growth", "6.25", "null", "3.125"));
    assertThat(cli.costs("day")).containsOnlyKeys("2026-07-10");
  }

  static Stream<Object[]> files() {
    return Stream.of(
        new Object[] {"plain.csv", CSV},
        new Object[] {
          "UPPER.CSV",
          HEADER.toUpperCase(Locale.ROOT).replace('_', ' ')
              + FIRST
              + SECOND.replace("false", "FALSE")
        },
        new Object[] {"windows.csv", "\uFEFF" + CSV.replace("\n", "\r\n")},
        new Object[] {"blank-rows.csv", HEADER + "\n" + FIRST + ",,,,,,,\n  \n" + SECOND + "\n"},
        new Object[] {"title.csv", "Jobs in July\n\n" + CSV},
        new Object[] {"spreadsheet-title.csv", "Jobs in July,,,,,,,\n,,,,,,,\n" + CSV},
        new Object[] {"joined.csv", HEADER + FIRST + HEADER + SECOND},
        new Object[] {
          "unix-then-windows.csv",
          HEADER + FIRST + ("\uFEFF" + HEADER + SECOND).replace("\n", "\r\n")
        },
        new Object[] {"progress.csv", PROGRESS + HEADER + FIRST + PROGRESS + HEADER + SECOND},
        new Object[] {"progress.json", PROGRESS + "[" + FIRST_JSON + ",\n" + SECOND_JSON + "]\n"},
        new Object[] {
          "appended.json",
          PROGRESS + "[" + FIRST_JSON + "]\n" + PROGRESS + "[" + SECOND_JSON + "]\n"
        },
        new Object[] {"joined.jsonl", FIRST_JSON + "\n\uFEFF" + SECOND_JSON + "\r\n"},
        new Object[] {"script.json", "[[" + FIRST_JSON + "," + SECOND_JSON + "]]"},
        new Object[] {
          "pandas.csv",
          """
          ,job_id,start_time,end_time,total_bytes_billed,cache_hit,error_result,labels,destination_table
          0,a,NaT,2026-07-10 18:00:00+00:00,1099511627776.0,False,,"[{'key': 'env', 'value': None}
           {'key': 'team', 'value': 'growth'}]",None
          1,b,,2026-07-10 18:00:00+00:00,549755813888.0,0.0,"{'reason': None, 'message': None}",[],NaN
          """
        },
        new Object[] {
          "json-normalize.csv",
          """
          jobReference.jobId,status.state,statistics.endTime,statistics.query.totalBytesBilled,configuration.labels.team
          a,DONE,1783706400000,1099511627776.0,growth
          b,DONE,1783706400000,549755813888.0,
          """
        },
        new Object[] {"nulls [1].csv", CSV.replace("false,,", "false,null,")},
        new Object[] {
          "console.csv",
          HEADER + FIRST.replace("\"[{", "\"{\"\"labels\"\": [{").replace("}]\"", "}]}\"") + SECOND
        },
        new Object[] {
          "semicolons.csv",
          "job_id;creation_time;total_bytes_billed;labels\na;2026/7/10 18:00;1.099.511.627.776;{'team':'growth'}\nb;2026-07-10T11:00:00-07:00;549755813888,0;\n"
        },
        new Object[] {
          "tabs.tsv",
          "job_id\tend_time_micros\ttotal_bytes_billed\tlabels\na\t1783706400000000\t1,099,511,627,776\t{'team':'growth'}\nb\t1.7837064E9\t5.49755813888E11\t[]\n"
              .replace("1.7837064E9", "1.783706400123E9")
        },
        new Object[] {
          "bq.json",
          """
          [{"job_id":"a","end_time":"2026-07-10 18:00:00","total_bytes_billed":"1099511627776","cache_hit":"false","error_result":null,"labels":[{"key":"team","value":"growth"}],"job_stages":[{"steps":[{}]}]},
           {"job_id":"b","end_time":"2026-07-10 18:00:00","total_bytes_billed":"549755813888","error_result":{"reason":null,"message":null}}]
          """
        },
        new Object[] {
          "list.json",
          """
          {"kind": "bigquery#jobList", "jobs": [
            {"jobReference": {"projectId": "shop", "jobId": "a", "location": "US"}, "state": "DONE",
             "configuration": {"labels": {"team": "growth"}, "query": {"query": "SELECT 1"}},
             "statistics": {"endTime": "1783706400000", "reservationUsage": [{"name": "unreserved"}], "query": {"totalBytesBilled": "1099511627776"}}},
            {"jobReference": {"projectId": "shop", "jobId": "b", "location": "US"}, "status": {"state": "DONE"},
             "statistics": {"endTime": 1783706400000.0, "query": {"totalBytesBilled": "549755813888", "statementType": "SCRIPT"}}},
            {"jobReference": {"projectId": "shop", "jobId": "c", "location": "US"}, "status": {"state": "DONE"},
             "statistics": {"endTime": "1783706400000", "load": {}}}]}
          """
        });
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("files")
  void filesAsPeopleSaveThemGiveTheSameResult(String name, String text) {
    cli.write("nulls 1.csv", HEADER + SECOND.replace("b,", "decoy,"));
    assertImports(cli.write(name, text));
    assertThat(count(cli.total(), "unpriced_jobs")).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"jobs.parquet", "jobs.parquet.gz"})
  void parquetWithNestedColumns(String name) throws SQLException {
    try (Connection duckdb = DuckDb.connect("", "256MB", false);
        Statement statement = duckdb.createStatement()) {
      statement.execute(
          "COPY (SELECT * REPLACE (end_time::TIMESTAMPTZ AS end_time) FROM read_json('%s')) TO '%s' (FORMAT parquet, COMPRESSION gzip)"
              .formatted(home.resolve(cli.ndjson(first, second)), home.resolve("jobs.parquet")));
    }
    assertImports(name.endsWith(".gz") ? gzip("jobs.parquet", 0) : name);
  }

  @Test
  void gzip() {
    assertImports(gzip(cli.write("jobs.csv", CSV), 0));
    assertImports(gzip(cli.ndjson(first, second), 0));
  }

  @Test
  void aCutOffGzipIsRefused() {
    assertThat(assertRefused(gzip(cli.write("jobs.csv", CSV), 12))).contains("cannot be read");
  }

  @Test
  void aGzipThatUnpacksBeyondAllReasonIsRefused() throws IOException {
    try (OutputStream out =
        new GZIPOutputStream(Files.newOutputStream(home.resolve("huge.csv.gz")))) {
      for (int mib = 0; mib <= 256; mib++) {
        out.write(new byte[1 << 20]);
      }
    }
    assertThat(assertRefused("huge.csv.gz")).contains("unpacks to over 256 MiB");
  }

  private String gzip(String name, int bytesLost) {
    try {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (OutputStream out = new GZIPOutputStream(bytes)) {
        Files.copy(home.resolve(name), out);
      }
      Files.write(
          home.resolve(name + ".gz"), Arrays.copyOf(bytes.toByteArray(), bytes.size() - bytesLost));
      return name + ".gz";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          total_bytes_billed | lots              | not plainly a whole number
          total_bytes_billed | -5                | not plainly a whole number
          total_bytes_billed | 1.5               | not plainly a whole number
          total_bytes_billed | 1.09951E+12       | lost digits
          total_bytes_billed | 99999999999999999999 | too large
          end_time           | 07/10/2026 18:00  | day or the month first
          end_time           | 2026-07-10        | no time of day
          end_time           | 2026-02-30 00:00  | not a real date
          end_time           | 1.78371E+15       | lost digits
          cache_hit          | maybe             | neither true nor false
          state              | FINISHED          | not DONE
          location           | Belgium           | not a BigQuery location
          labels             | [{"key":          | not valid JSON
          job_id             | ''                | is empty
          """)
  void aBadValueIsNamedByFileRowAndColumn(String column, String value, String problem) {
    String file = cli.ndjson(first, second.with(column, value), job("c"));
    assertThat(assertRefused(file)).contains(file + ", row 2, column " + column + ": ", problem);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{\"job_id\":\"z\",\"end_time\":\"never\"}", "{\"job_id\":\"z\",\"end_ti"})
  void aFaultAtTheEndOfALargeFileStoresNothing(String last) {
    String file =
        cli.ndjson(
            Stream.concat(IntStream.range(0, 30_000).mapToObj(i -> job("j" + i)), Stream.of(last))
                .toArray());
    assertThat(assertRefused(file)).containsPattern("(row|line) 3000[12]");
  }

  @Test
  void aShortRowInCsvIsRefusedNotSkipped() {
    assertThat(assertRefused(cli.write("early.csv", CSV + "c,2026-07-10 18:00:00\n" + SECOND)))
        .containsPattern("(?i)(row|line)");
    assertThat(
            assertRefused(
                cli.write("late.csv", HEADER + SECOND.repeat(30_000) + "c,2026-07-10 18:00:00\n")))
        .containsPattern("3000[12]");
  }

  @Test
  void aColumnFirstSeenAtTheEndStillCounts() {
    cli.load(
        Stream.concat(
                IntStream.range(0, 30_000)
                    .mapToObj(i -> job("j" + i).hit().without("reservation_id", "edition")),
                Stream.of(job("z").reserved("STANDARD", 3_600_000L)))
            .toArray());
    assertThat(cost(cli.total())).isEqualTo("0.04");
  }

  @Test
  void whatCannotBePricedIsRefusedWithTheColumnToAdd() {
    assertThat(
            assertRefused(
                cli.ndjson(first.without("total_bytes_billed").with("total_bytes_processed", 5))))
        .contains("total_bytes_billed is missing");
    assertThat(assertRefused(cli.ndjson(second.without("job_id")))).contains("job_id is missing");
    assertThat(assertRefused(cli.write("other.csv", "name,price\ntea,3\n")))
        .contains("name, price");
    assertThat(assertRefused(cli.write("empty.json", "[]"))).contains("no rows");
    assertThat(assertRefused(cli.write("jobs.dat", "?"))).contains("must end in");
    assertThat(assertRefused("absent.csv")).contains("no such file");
  }

  @Test
  void oneBadFileDoesNotStopTheOthers() {
    Cli.Result result = cli.run("import", cli.write("bad.json", "{"), cli.ndjson(first));
    assertThat(result.status()).isEqualTo(2);
    assertThat(cost(cli.total())).isEqualTo("6.25");
  }

  @Test
  void lineEndsMayChangeLateInALargeFile() {
    assertImports(cli.write("late.csv", HEADER + SECOND.repeat(30_000) + FIRST.strip() + "\r\n"));
  }

  @Test
  void aTidiedFileKeepsItsLineNumbers() {
    assertThat(
            assertRefused(
                cli.write(
                    "mixed.csv",
                    PROGRESS + HEADER.strip() + "\r\n" + SECOND + "c,2026\r\n" + SECOND)))
        .contains("line 4: has fewer values");
  }

  @Test
  void aFileThatHasNullsDidNotLeaveTheBytesOutForBeingNull() {
    String csv =
        cli.write(
            "jobs.csv",
            "job_id,job_type,state,end_time,total_slot_ms\na,QUERY,DONE,2026-07-10 18:00:00,6000\n");

    assertThat(assertRefused(csv, cli.ndjson(first.without("total_bytes_billed"))).lines())
        .filteredOn(line -> line.contains("total_bytes_billed is missing"))
        .hasSize(2);
  }

  @Test
  void exactlyAHundredRowsGetAWarning() {
    assertThat(cli.load(IntStream.range(0, 100).mapToObj(i -> job("j" + i)).toArray()).err())
        .contains("--max_rows");
  }
}
