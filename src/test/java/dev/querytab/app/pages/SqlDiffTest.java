package dev.querytab.app.pages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class SqlDiffTest {
  /** Changed words are in brackets. */
  private static List<String> diff(String before, String after) {
    return SqlDiff.of(before, after).lines().stream()
        .map(
            line ->
                line.words().stream()
                    .map(word -> word.changed() ? "[" + word.text() + "]" : word.text())
                    .collect(Collectors.joining("", line.kind() + " ", "")))
        .toList();
  }

  @Test
  void changedWordsAreMarkedAndFarLinesSkipped() {
    assertThat(
            diff("a\nb\nc\nd\ne\nSELECT id FROM t\nf", "a\nb\nc\nd\n  e\nSELECT id, x FROM t\nf"))
        .containsExactly(
            "skipped 2 unchanged lines",
            "same c",
            "same d",
            "same   e",
            "removed SELECT id FROM t",
            "added SELECT id[, x] FROM t",
            "same f");
  }

  @Test
  void aNewQueryIsAllAdded() {
    assertThat(diff("", "SELECT a\n\nFROM t"))
        .containsExactly("added SELECT a", "added ", "added FROM t");
  }

  @Test
  void aHugeTextIsCutShortAndSaysSo() {
    assertThat(diff("", "a\n".repeat(1000))).hasSize(301).last().asString().contains("too long");
    assertThat(diff("a", "b\n".repeat(5000))).singleElement().asString().contains("too long");
  }
}
