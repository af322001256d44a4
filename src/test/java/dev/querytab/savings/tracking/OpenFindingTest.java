package dev.querytab.savings.tracking;

import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.savings.rules.Finding;
import dev.querytab.savings.rules.FindingSubject;
import dev.querytab.savings.rules.SavingClaim;
import dev.querytab.savings.rules.WatchedSpend;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class OpenFindingTest {
  private static Finding finding(String title, SavingClaim... claims) {
    return new Finding(
        "rule",
        FindingSubject.named(FindingSubject.Kind.QUERY, title, title),
        title,
        List.of(claims),
        null,
        List.of(),
        List.of(),
        List.of(),
        "",
        null,
        "",
        null,
        null,
        WatchedSpend.NONE,
        null,
        Set.of());
  }

  private static SavingClaim claim(String spend, int amount) {
    return new SavingClaim(spend, BigDecimal.valueOf(amount));
  }

  @Example
  void onlyWhatGoesBeyondALargerFindingCounts() {
    List<OpenFinding> todos =
        OpenFinding.rank(
            List.of(
                finding("cache", claim("a", 70)),
                finding("cluster", claim("a", 90), claim("b", 10)),
                finding("view", claim("b", 40), claim("added", -5)),
                finding("lint")),
            List.of(),
            finding -> null);
    assertThat(todos)
        .extracting(open -> open.finding().title() + " " + open.addedSaving())
        .containsExactly("cluster 100", "view 25", "cache 0", "lint null");
  }

  @Example
  void ofTwoChangesThatExcludeEachOtherOnlyTheLargerCounts() {
    SavingClaim billing = claim("billing of shop.marts", 0);
    List<OpenFinding> todos =
        OpenFinding.rank(
            List.of(
                finding("time travel", claim("a", 4), claim("b", 1), billing),
                finding("logical", claim("a", 15), claim("b", -3), billing)),
            List.of(),
            finding -> null);
    assertThat(todos)
        .extracting(open -> open.finding().title() + " " + open.addedSaving())
        .containsExactly("logical 12", "time travel 0");
  }

  @Property(seed = "5", tries = 300)
  void findingsNeverAddUpToMoreThanTheSpendThatTheyTouch(
      @ForAll @Size(max = 8)
          List<@Size(3) List<@IntRange(min = -20, max = 100) Integer>> percents) {
    List<Finding> findings =
        percents.stream()
            .map(
                three ->
                    finding(
                        three.toString(),
                        claim("a", three.get(0)),
                        claim("b", three.get(1)),
                        claim("c", three.get(2))))
            .toList();
    int total =
        OpenFinding.rank(findings, List.of(), finding -> null).stream()
            .mapToInt(open -> open.addedSaving().intValueExact())
            .sum();
    int touched =
        IntStream.range(0, 3)
            .map(
                spend ->
                    Math.max(
                        0, percents.stream().mapToInt(three -> three.get(spend)).max().orElse(0)))
            .sum();
    assertThat(total)
        .isBetween(
            Math.max(
                0,
                findings.stream()
                    .mapToInt(finding -> finding.saving().intValueExact())
                    .max()
                    .orElse(0)),
            touched);
  }
}
