package dev.querytab.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.catalog.Catalog;
import dev.querytab.config.Settings;
import dev.querytab.evidence.StoredTable;
import dev.querytab.savings.Savings;
import dev.querytab.sql.Lexer;
import dev.querytab.storage.ModelCosts;
import dev.querytab.store.Store;
import dev.querytab.syntax.Script;
import dev.querytab.usage.Books;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RulesTest {
  @Test
  void eachRuleHasATestAndASectionInTheDocs() throws IOException {
    List<String> docs = Files.readAllLines(Path.of("docs/rules.md"));
    for (Rule rule : Rules.WORKLOAD_AND_STORAGE) {
      assertThat(docs).contains("### " + rule.id());
      assertThat(
              Path.of(
                  "src/test/java/dev/querytab/rules",
                  rule.getClass().getSimpleName() + "Test.java"))
          .exists();
    }
    assertThat(Rules.ALL).extracting(Rule::id).doesNotHaveDuplicates();
  }

  @Test
  void withoutDataNoRulePassesAndTheTotalIsUnknown() {
    try (Store store = Store.inMemory()) {
      Savings savings =
          Books.onDemand(store, Settings.parse(Path.of("unused"), "", "", Map.of()))
              .read(Savings::of);
      assertThat(savings.total(List.of())).isNull();
      assertThat(savings.checks())
          .filteredOn(check -> check.gaps().isEmpty())
          .extracting(Check::rule)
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
            new ModelCosts(null, null),
            LocalDate.EPOCH,
            LocalDate.EPOCH,
            null,
            null,
            null,
            null);
    String drop = Scripts.drop(Catalog.EMPTY, table);
    assertThat(drop).endsWith("\nDROP TABLE `p.d.a\\`'; DROP TABLE b; -- \\\\`;");
    assertThat(Scripts.clusterCommand(table, "c"))
        .isEqualTo("bq update --clustering_fields=c 'p:d.a`'\\''; DROP TABLE b; -- \\'");
    assertThat(
            Stream.of(
                    drop,
                    Scripts.swap(table, "CLUSTER BY c"),
                    Scripts.recluster(table, name),
                    Scripts.merge("p.d", name))
                .map(sql -> Script.parse(sql, Lexer.split(sql)).statements().size()))
        .containsExactly(4, 6, 2, 4);
  }
}
