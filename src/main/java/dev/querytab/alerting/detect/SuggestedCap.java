package dev.querytab.alerting.detect;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.spend.TimeBuckets;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.Pricing;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;

/** Suggests a quota or cap that would stop a runaway cost, sized from the four weeks before it. */
record SuggestedCap(ReadSession session) {
  private static final int HISTORY_DAYS = 28;
  private static final double QUOTA_HEADROOM = 1.5;
  private static final double CAP_HEADROOM = 2;

  /** A cap on each job suits one huge job; a daily quota suits many. */
  String remedy(JobGroup culprit, LocalDate began, boolean oneJob) {
    if (culprit.isIdle()) {
      return "To contain it: lower the reservation's baseline or maximum. The What if page shows what that would do.";
    }
    if (culprit.billing().reserved()) {
      return "To contain it: it runs in the reservation "
          + culprit.billing().facts().reservation()
          + ", where quotas do not apply. Lower that reservation's maximum slots.";
    }
    Period before = Period.endingOn(began.minusDays(1), HISTORY_DAYS, session.settings().zone());
    TimeBuckets days = TimeBuckets.days(before);
    double[] daily = new double[days.size()];

    Condition inProject = new Condition(Dimension.Kind.PROJECT.dimension(), culprit.project());
    session
        .select(new Filter(before, List.of(inProject)))
        .forEachQuarterHour(
            quarter ->
                sums -> {
                  if (sums.billing().rate().perByte() > 0) {
                    daily[days.indexOf(quarter)] += (double) sums.bytes();
                  }
                });
    String project = requireNonNullElse(culprit.project(), "the project");
    double busiest = Arrays.stream(daily).max().orElse(0);
    if (busiest == 0) {
      return "To contain it: set a custom quota (QueryUsagePerDay) on "
          + project
          + ". It has no earlier days to size one from.";
    }
    Long largest =
        !oneJob
            ? null
            : session
                .query("alerting/detect/largest-job")
                .bind("project", culprit.project())
                .bind("start", before.start())
                .bind("end", before.end())
                .mapTo(Long.class)
                .findOne()
                .orElse(null);
    if (largest != null) {
      long cap = (long) Math.ceil(CAP_HEADROOM * largest / Pricing.GIB) * Pricing.GIB;
      return "To contain it: set maximum_bytes_billed to %s (%s) in the client, about twice the largest job of %s in the four weeks before."
          .formatted(cap, Formats.bytes(cap), project);
    }
    BigDecimal tib =
        BigDecimal.valueOf(QUOTA_HEADROOM * busiest / Pricing.TIB)
            .round(new MathContext(2, RoundingMode.CEILING));
    return "To contain it: set the custom quota QueryUsagePerDay of "
        + project
        + " to "
        + tib.toPlainString()
        + " TiB, 1.5 times its busiest day in the four weeks before. Once reached, it stops all its queries until midnight Pacific time.";
  }
}
