package dev.querytab.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.config.Settings;
import dev.querytab.savings.Savings;
import dev.querytab.store.Store;
import dev.querytab.usage.Books;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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
    assertThat(Phrases.dropRecoverably("p.d.a`; DROP TABLE b; --\n\\"))
        .endsWith("\nDROP TABLE `p.d.a\\`; DROP TABLE b; -- \\\\`;");
  }
}
