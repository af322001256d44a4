package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SqlRulesTest {
  @Test
  void everyRuleHasItsTestAndItsSection() throws IOException {
    List<String> manual = Files.readAllLines(Path.of("docs/sql-rules.md"));
    for (SqlRule rule : SqlRules.ALL) {
      assertThat(manual).contains("## " + rule.id());
      assertThat(
              Path.of(
                  "src/test/java/dev/querytab/googlesql/lint",
                  rule.getClass().getSimpleName() + "Test.java"))
          .exists();
    }
  }

  @Test
  void everyRuleClassIsListed() throws IOException {
    List<String> written = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("src/main/java/dev/querytab/googlesql/lint"))) {
      for (Path file : files.toList()) {
        if (Files.readString(file).contains(" extends SqlRule ")) {
          written.add(file.getFileName().toString());
        }
      }
    }
    assertThat(SqlRules.ALL)
        .map(rule -> rule.getClass().getSimpleName() + ".java")
        .containsExactlyInAnyOrderElementsOf(written);
  }

  @Test
  void onlyThePartitionRulesNeedLayouts() {
    assertThat(SqlRules.ALL)
        .filteredOn(SqlRule::needsLayouts)
        .map(SqlRule::id)
        .containsExactly("missing-partition-filter", "defeated-partition-filter");
  }
}
