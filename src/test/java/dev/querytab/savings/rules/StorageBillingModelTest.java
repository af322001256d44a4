package dev.querytab.savings.rules;

import static dev.querytab.Fixtures.GIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.OfferedSql;
import dev.querytab.app.pages.Advice;
import dev.querytab.app.pages.Page;
import dev.querytab.app.pages.PageRequest;
import dev.querytab.app.pages.PageUrl;
import dev.querytab.app.pages.StoragePage;
import dev.querytab.app.pages.TestPages;
import dev.querytab.model.facts.StoredBytes;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StorageBillingModelTest extends RuleTestBase {
  @Test
  void theWholeDatasetMovesWithTheTablesThatLose() {
    company
        .table("packed", 4000)
        .table(
            "dense",
            new StoredBytes(100 * GIB, 0L, 100 * GIB, 0L, 0L, 0L),
            "BASE TABLE",
            400,
            0,
            10)
        .table("already.packed", 4000)
        .physical("already")
        .table("small.packed", 100);
    // 4,100 x $0.02 - 1,100 x $0.04.
    assertMoney(only().saving(), "38");
  }

  @Test
  void theStoragePageOffersEveryStatementThatItsHeadlineSums() {
    IntStream.range(0, 60).forEach(number -> company.table("d" + number + ".packed", 1000));
    company.review(0);
    Page page =
        company
            .costData()
            .read(
                session ->
                    StoragePage.of(
                        PageRequest.of(
                            PageUrl.parse("/storage", Map.of(), ZoneOffset.UTC), session)));
    List<Advice> remedies = TestPages.switches(page);
    String statements = remedies.stream().map(Advice::code).collect(Collectors.joining("\n"));
    OfferedSql.assertRunnable(statements);
    assertThat(statements.lines())
        .filteredOn(line -> line.startsWith("ALTER SCHEMA"))
        .hasSize(60)
        .doesNotHaveDuplicates();
    // Each saves 1,000 x $0.02 - 250 x $0.04.
    assertThat(page.headline()).contains("would save $600");
    assertThat(remedies.get(10).heading()).isEqualTo("Save $500 a month on 50 more datasets");
  }
}
