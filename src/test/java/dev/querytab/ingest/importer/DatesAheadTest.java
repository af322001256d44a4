package dev.querytab.ingest.importer;

import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.CliTestBase;
import dev.querytab.app.cli.Cli;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatesAheadTest extends CliTestBase {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a.csv | end_time | job_id,end_time,total_bytes_billed~a,2099-01-01 00:00:00,1
          a.json | statistics.endTime | {"jobReference":{"jobId":"a"},"statistics":{"endTime":"4070908800000"}}
          a.csv | exported_at | table_schema,table_name,active_logical_bytes,long_term_logical_bytes,exported_at~d,t,1,1,2099-01-01 00:00:00
          a.csv | period_start | period_start,reservation_id,edition,period_autoscale_slot_seconds~2099-01-01 00:00:00,p:US.r,ENTERPRISE,0
          a.csv | usage_date | usage_date,table_schema,table_name,billable_active_logical_usage~2099-01-01,d,t,1
          """)
  void aFactDated2099IsRefusedByRow(String name, String column, String text) {
    Cli.Result result =
        cli.run("import", "--project", "acme-prod", cli.write(name, text.replace('~', '\n')));
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err())
        .contains(name + ", row 1, column " + column, "is more than a month after today");
  }

  @Test
  void theLimitIs31Days() {
    Instant now = Instant.now();
    Object near = job("near").at(now.plus(Duration.ofDays(30)).toString());
    Object far = job("far").at(now.plus(Duration.ofDays(32)).toString());
    assertThat(cli.run("import", cli.ndjson(near, far)).err()).contains(", row 2, column ");
    assertThat(cli.load(near).out()).contains("1 job (1 new)");
  }
}
