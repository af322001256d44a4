package dev.querytab.savings.tracking;

import dev.querytab.model.format.Formats;
import dev.querytab.savings.rules.Finding;
import dev.querytab.savings.rules.SavingClaim;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An open finding.
 *
 * @param alone the finding's saving, which may be the sum of thousands of claims
 * @param counted its part of the total: what it saves beyond the findings counted before it on the
 *     same spend; null if it has no estimate
 * @param overlaps the titles of those findings
 * @param reopened when it came back after a fix
 */
public record OpenFinding(
    Finding finding,
    @Nullable BigDecimal alone,
    @Nullable BigDecimal counted,
    List<String> overlaps,
    @Nullable Instant reopened) {
  private static final Comparator<BigDecimal> LARGEST_FIRST =
      Comparator.nullsLast(Comparator.<BigDecimal>reverseOrder());

  /**
   * Of the savings claimed on any one piece of spend, only the largest counts.
   *
   * @param done those that are fixed but still show in the data, whose saving is no longer on offer
   */
  static List<OpenFinding> rank(
      List<Finding> open, List<Finding> done, Function<Finding, @Nullable Instant> reopened) {
    Map<String, Map.Entry<BigDecimal, String>> taken = new HashMap<>();
    done.forEach(finding -> take(finding, taken));
    List<OpenFinding> todos = new ArrayList<>();
    for (Finding finding :
        open.stream().sorted(Comparator.comparing(Finding::saving, LARGEST_FIRST)).toList()) {
      Set<String> overlaps = new LinkedHashSet<>();
      BigDecimal counted = BigDecimal.ZERO;
      for (SavingClaim claim : finding.claims()) {
        Map.Entry<BigDecimal, String> earlier =
            claim.amount().signum() > 0 ? taken.get(claim.spend()) : null;
        counted =
            counted.add(
                earlier == null
                    ? claim.amount()
                    : claim.amount().subtract(earlier.getKey()).max(BigDecimal.ZERO));
        Optional.ofNullable(earlier).map(Map.Entry::getValue).ifPresent(overlaps::add);
      }
      for (SavingClaim claim : finding.claims()) {
        Map.Entry<BigDecimal, String> rival =
            claim.excludesOthers() ? taken.get(claim.spend()) : null;
        if (rival != null) {
          overlaps.add(rival.getValue());
          counted = BigDecimal.ZERO;
        }
      }
      if (counted.signum() > 0) {
        take(finding, taken);
      }
      todos.add(
          new OpenFinding(
              finding,
              finding.saving(),
              finding.claims().isEmpty() ? null : counted.max(BigDecimal.ZERO),
              List.copyOf(overlaps),
              reopened.apply(finding)));
    }
    todos.sort(
        Comparator.comparing(OpenFinding::counted, LARGEST_FIRST)
            .thenComparing(todo -> todo.finding().atStake(), LARGEST_FIRST));
    return todos;
  }

  private static void take(Finding finding, Map<String, Map.Entry<BigDecimal, String>> taken) {
    finding.claims().stream()
        .filter(claim -> claim.amount().signum() > 0 || claim.excludesOthers())
        .forEach(
            claim ->
                taken.merge(
                    claim.spend(),
                    Map.entry(claim.amount(), finding.title()),
                    (one, other) -> one.getKey().compareTo(other.getKey()) >= 0 ? one : other));
  }

  /** Null if no finding counted before it touches the same spend. */
  public @Nullable String overlap(Formats formats) {
    return overlaps.isEmpty()
        ? null
        : "It adds "
            + formats.money(counted)
            + " to the total, since it touches the same spend as: "
            + Formats.some(overlaps)
            + ".";
  }

  /** Its money in a few words, as if it stood alone. */
  public static String worth(Finding finding, Formats formats) {
    return finding.saving() != null
        ? "saves ≈ " + formats.money(finding.saving()) + " a month"
        : finding.atStake() != null
            ? formats.money(finding.atStake()) + " a month at stake"
            : "no dollar figure";
  }

  /** Whether it adds to the total on offer. */
  public boolean saves() {
    return counted != null && counted.signum() > 0;
  }
}
