package dev.querytab.savings.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.analysis.storagecost.BillingModelCosts;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.config.Settings;
import dev.querytab.googlesql.syntax.Script;
import dev.querytab.googlesql.text.Lexer;
import dev.querytab.savings.evidence.StoredTable;
import dev.querytab.savings.tracking.SavingsReport;
import dev.querytab.savings.tracking.SavingsReviewer;
import dev.querytab.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SavingsRulesTest {
  @Test
  void eachRuleHasATestAndASectionInTheDocs() throws IOException {
    List<String> docs = Files.readAllLines(Path.of("docs/rules.md"));
    for (SavingsRule rule : SavingsRules.ON_JOBS_AND_STORAGE) {
      assertThat(docs).contains("### " + rule.id());
      assertThat(
              Path.of(
                  "src/test/java/dev/querytab/savings/rules",
                  rule.getClass().getSimpleName() + "Test.java"))
          .exists();
    }
    assertThat(SavingsRules.ALL).extracting(SavingsRule::id).doesNotHaveDuplicates();
  }

  @Test
  void withoutDataNoRulePassesAndTheTotalIsUnknown() {
    try (Store store = Store.inMemory()) {
      CostData costData =
          CostData.of(
              store, Settings.parse(Path.of("unused"), "", "", Map.of()), Clock.systemUTC());
      new SavingsReviewer(costData).review();
      SavingsReport savings = costData.read(SavingsReport::of);
      assertThat(savings.total(List.of())).isNull();
      assertThat(savings.ruleResults())
          .filteredOn(check -> check.gaps().isEmpty())
          .extracting(RuleResult::rule)
          .isEmpty();
    }
  }

  @Test
  void aNameCannotBreakOutOfAStatement() {
    String name = "a`'; DROP TABLE b; --\n\\";
    StoredTable table =
        new StoredTable(
            "p",
            "us",
            "p.d",
            name,
            null,
            false,
            RuleTestBase.longTerm(1),
            null,
            new BillingModelCosts(null, null),
            LocalDate.EPOCH,
            LocalDate.EPOCH,
            null,
            null,
            null,
            null);
    String drop = GuardedScripts.drop(table, null, null);
    assertThat(drop).endsWith("\nDROP TABLE `p.d.a\\`'; DROP TABLE b; -- \\\\`;");
    assertThat(GuardedScripts.clusterCommand(table, "c"))
        .isEqualTo("bq update --clustering_fields=c 'p:d.a`'\\''; DROP TABLE b; -- \\'");
    assertThat(
            Stream.of(
                    drop,
                    GuardedScripts.swap(table, "CLUSTER BY c"),
                    GuardedScripts.recluster(table, name),
                    GuardedScripts.merge("p.d", name))
                .map(sql -> Script.parse(sql, Lexer.split(sql)).statements().size()))
        .containsExactly(4, 6, 2, 4);
  }
}
