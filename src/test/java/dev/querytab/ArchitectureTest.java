package dev.querytab;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** A package may use those of earlier rows, and no other of its own row. */
  private static final List<List<String>> ORDER =
      List.of(
          List.of("ledger"),
          List.of("sql", "price", "tools", "catalog"),
          List.of("rows", "syntax"),
          List.of("config", "lint"),
          List.of("store"),
          List.of("collect", "importer", "usage"),
          List.of("spend", "cache", "storage"),
          List.of("explain", "jobs"),
          List.of("capacity"),
          List.of("evidence"),
          List.of("rules", "invoice"),
          List.of("savings", "check", "showback", "demo"),
          List.of("answers", "alert"),
          List.of("send"),
          List.of("pages", "doctor"),
          List.of("web"),
          List.of("cli"));

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.querytab");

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
