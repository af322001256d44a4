package dev.querytab.app.pages;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Qute checks the expressions in a template, but ignores an argument that a tag does not take. */
class TemplateTagsTest {
  private static final Path TEMPLATES = Path.of("web/templates");
  private static final Pattern STRING = Pattern.compile("\"[^\"]*\"|'[^']*'");
  private static final Pattern CALL = Pattern.compile("\\{#(\\w+)((?:\"[^\"]*\"|[^}\"])*)}");
  private static final Pattern ARGUMENT = Pattern.compile("\\s(\\w+)=");
  private static final Pattern PARAMETER = Pattern.compile("\\{@\\S+ (\\w+)");

  @Test
  void aTagIsGivenOnlyTheArgumentsThatItDeclares() throws IOException {
    List<Path> templates;
    try (Stream<Path> files = Files.walk(TEMPLATES)) {
      templates = files.filter(Files::isRegularFile).toList();
    }
    int checked = 0;
    for (Path template : templates) {
      for (MatchResult call : CALL.matcher(Files.readString(template)).results().toList()) {
        Path tag = TEMPLATES.resolve("tags/" + call.group(1) + ".html");
        if (Files.exists(tag)) {
          assertThat(names(ARGUMENT, STRING.matcher(call.group(2)).replaceAll("")))
              .as("The arguments of %s in %s", call.group(), template)
              .isSubsetOf(names(PARAMETER, Files.readString(tag)));
          checked++;
        }
      }
    }
    assertThat(checked).isPositive();
  }

  private static List<String> names(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(found -> found.group(1)).toList();
  }
}
