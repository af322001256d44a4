package dev.querytab.savings.rules;

import static dev.querytab.Company.HOUR;
import static dev.querytab.Company.statement;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class RowByRowDmlTest extends RuleTestBase {
  private void update(String table, Duration interval, String where) {
    company.every(
        interval,
        10,
        0,
        run ->
            statement(
                    "UPDATE",
                    "UPDATE sales." + table + " SET paid = true WHERE " + where + run,
                    table,
                    table)
                .billed(EIGHTH));
  }

  @Test
  void sixAnHourBecomeOne() {
    update("orders", Duration.ofMinutes(10), "id = ");
    update("same", Duration.ofMinutes(10), "status = 7 -- ");
    update("seldom", HOUR, "id = ");
    update("ranges", Duration.ofMinutes(10), "id > ");
    Finding finding = only();
    assertThat(finding.title()).contains("sales.orders");
    assertThat(finding.change()).contains("one MERGE");
    // 5 x 720 hours x $0.78125.
    assertMoney(finding.saving(), "2812.5");
  }
}
