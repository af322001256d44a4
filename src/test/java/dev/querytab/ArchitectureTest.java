package dev.querytab;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** A package may use those of earlier rows, and no other of its own row. */
  private static final List<List<String>> ORDER = documentedOrder();

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.querytab");

  private static List<List<String>> documentedOrder() {
    return Assertions.linesOf(Path.of("docs/architecture.md"), StandardCharsets.UTF_8).stream()
        .map(Pattern.compile("^\\| `([a-z`, ]+)` \\|")::matcher)
        .filter(Matcher::find)
        .map(row -> List.of(row.group(1).split("`, `")))
        .toList();
  }

  private static String[] packages(Stream<String> names) {
    return names.map(name -> "dev.querytab." + name).toArray(String[]::new);
  }

  @Test
  void dependenciesPointOneWay() {
    ArchRuleDefinition.classes()
        .should()
        .resideInAnyPackage(packages(ORDER.stream().flatMap(List::stream)))
        .check(CLASSES);
    for (int row = 0; row < ORDER.size(); row++) {
      for (String name : ORDER.get(row)) {
        String[] forbidden =
            packages(
                ORDER.stream()
                    .skip(row)
                    .flatMap(List::stream)
                    .filter(other -> !other.equals(name)));
        ArchRuleDefinition.noClasses()
            .that()
            .resideInAPackage("dev.querytab." + name)
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(forbidden)
            .check(CLASSES);
      }
    }
  }

  @Test
  void onlyTheServerNeedsQuarkus() {
    ArchRuleDefinition.noClasses()
        .that()
        .resideOutsideOfPackages(packages(Stream.of("web", "cli")))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.quarkus.runtime..", "io.quarkus.arc..", "jakarta..")
        .check(CLASSES);
  }

  @Test
  void noScreenKnowsHowARowWasRead() {
    ArchRuleDefinition.noClasses()
        .that()
        .resideInAnyPackage(
            packages(
                Stream.of(
                    "spend",
                    "cache",
                    "storage",
                    "explain",
                    "jobs",
                    "invoice",
                    "showback",
                    "answers",
                    "alert")))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages(Stream.of("collect", "importer", "demo", "rows")))
        .check(CLASSES);
  }
}
