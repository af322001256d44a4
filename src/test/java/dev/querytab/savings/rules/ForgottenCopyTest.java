package dev.querytab.savings.rules;

import static dev.querytab.Company.daysAgo;
import static dev.querytab.Company.select;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ForgottenCopyTest extends RuleTestBase {
  @Test
  void aMonthIsEnoughWhereTheNameSaysCopy() {
    Stream.of("orders_backup", "gold_prices", "temperatures", "orders_old")
        .forEach(table -> idle(table, 300));
    company.collectedDays = 40;
    company.add(daysAgo(38), select("SELECT a FROM sales.orders_old", "orders_old"));
    Finding finding = only();
    assertThat(finding.subject().key()).isEqualTo("shop.sales.orders_backup");
    assertMoney(finding.saving(), "3");
  }
}
