package dev.querytab.savings.tracking;

import static dev.querytab.analysis.spend.Amounts.LARGEST_FIRST;

import com.google.common.collect.Maps;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.rules.Finding;
import dev.querytab.savings.rules.SavingClaim;
import java.math.BigDecimal;
import java.math.MathContext;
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
 * A finding that is neither fixed nor set aside, with its part of the total saving.
 *
 * @param savingAlone the finding's saving by itself, kept since it may be the sum of thousands of
 *     claims
 * @param addedSaving what it saves beyond the larger findings on the same spend; null if it has no
 *     estimate
 * @param addedByWorkload the parts of that saving which are on each workload's jobs, by key
 * @param overlaps the titles of those larger findings
 * @param reopened when it came back after a fix
 */
public record OpenFinding(
    Finding finding,
    @Nullable BigDecimal savingAlone,
    @Nullable BigDecimal addedSaving,
    Map<String, BigDecimal> addedByWorkload,
    List<String> overlaps,
    @Nullable Instant reopened) {
  private record CountedClaim(BigDecimal amount, String findingTitle) {}

  /**
   * Sorts the findings by what they add to the total. Of the claims on one piece of spend, only the
   * largest counts.
   *
   * @param fixed findings that are fixed but still show in the data, whose saving is no longer on
   *     offer
   */
  static List<OpenFinding> rank(
      List<Finding> open, List<Finding> fixed, Function<Finding, @Nullable Instant> reopened) {
    Map<String, CountedClaim> largestClaims = new HashMap<>();
    fixed.forEach(finding -> addClaims(finding, largestClaims));
    List<OpenFinding> ranked = new ArrayList<>();
    for (Finding finding :
        open.stream().sorted(Comparator.comparing(Finding::saving, LARGEST_FIRST)).toList()) {
      Set<String> overlaps = new LinkedHashSet<>();
      Map<String, Double> weights = new HashMap<>();
      BigDecimal counted = BigDecimal.ZERO;
      for (SavingClaim claim : finding.claims()) {
        CountedClaim earlier =
            claim.amount().signum() > 0 ? largestClaims.get(claim.spend()) : null;
        BigDecimal added =
            earlier == null
                ? claim.amount()
                : claim.amount().subtract(earlier.amount()).max(BigDecimal.ZERO);
        counted = counted.add(added);
        claim
            .workloads()
            .forEach(
                (workload, share) ->
                    weights.merge(workload, share * Math.max(0, added.doubleValue()), Double::sum));
        Optional.ofNullable(earlier).map(CountedClaim::findingTitle).ifPresent(overlaps::add);
      }
      for (SavingClaim claim : finding.claims()) {
        CountedClaim rival = claim.excludesOthers() ? largestClaims.get(claim.spend()) : null;
        if (rival != null) {
          overlaps.add(rival.findingTitle());
          counted = BigDecimal.ZERO;
        }
      }
      if (counted.signum() > 0) {
        addClaims(finding, largestClaims);
      }
      ranked.add(
          new OpenFinding(
              finding,
              finding.saving(),
              finding.claims().isEmpty() ? null : counted.max(BigDecimal.ZERO),
              split(counted.max(BigDecimal.ZERO), weights),
              List.copyOf(overlaps),
              reopened.apply(finding)));
    }
    ranked.sort(
        Comparator.comparing(OpenFinding::addedSaving, LARGEST_FIRST)
            .thenComparing(each -> each.finding().atStake(), LARGEST_FIRST));
    return ranked;
  }

  /** In proportion, so that each workload bears its part of any cost that the fix adds. */
  private static Map<String, BigDecimal> split(BigDecimal saving, Map<String, Double> weights) {
    double all = weights.values().stream().mapToDouble(Double::doubleValue).sum();
    return Map.copyOf(
        Maps.transformValues(
            weights,
            weight ->
                all == 0
                    ? BigDecimal.ZERO
                    : saving.multiply(BigDecimal.valueOf(weight / all), MathContext.DECIMAL64)));
  }

  private static void addClaims(Finding finding, Map<String, CountedClaim> largestClaims) {
    finding.claims().stream()
        .filter(claim -> claim.amount().signum() > 0 || claim.excludesOthers())
        .forEach(
            claim ->
                largestClaims.merge(
                    claim.spend(),
                    new CountedClaim(claim.amount(), finding.title()),
                    (one, other) -> one.amount().compareTo(other.amount()) >= 0 ? one : other));
  }

  /** A sentence on the larger findings that touch the same spend; null if there are none. */
  public @Nullable String overlap(Formats formats) {
    return overlaps.isEmpty()
        ? null
        : "It adds %s to the total, since it overlaps another fix: %s."
            .formatted(formats.money(addedSaving), Formats.some(overlaps));
  }

  /** The finding's saving or spend at stake in a few words, ignoring any overlap. */
  public static String describeAmount(Finding finding, Formats formats) {
    return finding.saving() != null
        ? "saves ≈ " + formats.money(finding.saving()) + " a month"
        : finding.atStake() != null
            ? formats.money(finding.atStake()) + " a month at stake"
            : "no dollar figure";
  }

  /** Whether it adds to the potential savings. */
  public boolean saves() {
    return addedSaving != null && addedSaving.signum() > 0;
  }
}
