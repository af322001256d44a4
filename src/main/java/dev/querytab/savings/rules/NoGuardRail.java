package dev.querytab.savings.rules;

import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.spend.Amounts;
import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.Key;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.facts.Job;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.Pricing;
import dev.querytab.savings.evidence.RuleInputs;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.mapper.Nested;
import org.jspecify.annotations.Nullable;

/** An on-demand project in which nothing has ever been seen to stop a runaway query. */
final class NoGuardRail implements SavingsRule {
  private static final int MIN_DAYS = 14;
  private static final int TIMES_THE_MINIMUM = 25;
  private static final int HEADROOM = 2;

  /** A project's on-demand bytes on each day, in Pacific time, which is when quotas reset. */
  private static final class DailyBytes {
    final Map<LocalDate, Long> all = new HashMap<>();
    final Map<String, Map<LocalDate, Long>> byUser = new HashMap<>();
    final CostAccumulator cost = new CostAccumulator();
  }

  /** A proposed quota or cap, how often it would have been exceeded, and by how much in all. */
  private record Limit(long bytes, long times, long blockedBytes) {}

  private record Cap(String project, @Nested Limit limit) {}

  @Override
  public String title() {
    return "Projects without a guard rail";
  }

  /** A quota that is never reached leaves no trace in the jobs. */
  @Override
  public boolean seesItsFix() {
    return false;
  }

  @Override
  public void check(RuleContext context) {
    RuleInputs inputs = context.inputs();
    if (inputs.session().summary().oldest().isAfter(inputs.daysAgo(MIN_DAYS))) {
      context.couldNotCheck("it needs jobs from " + MIN_DAYS + " days or more");
      return;
    }
    if (new Coverage(inputs.session().summary().collectedRanges(), inputs.month())
        .onlyOwnJobs(inputs.month().period())) {
      context.couldNotCheck("only one account's jobs were collected");
      return;
    }
    Map<String, DailyBytes> projects = new TreeMap<>();
    Usage onDemand = inputs.usage().whereBilling(billing -> billing.rate().perByte() > 0);
    Key<String> projectKey = onDemand.key(Dimension.Kind.PROJECT.dimension());
    Key<String> userKey = onDemand.key(Dimension.Kind.USER.dimension());
    Key<Integer> dayKey =
        onDemand.key(
            quarter -> (int) LocalDate.ofInstant(quarter, Period.INVOICE_ZONE).toEpochDay());
    onDemand.forEachCell(
        (cell, sums) -> {
          String project = cell.orNull(projectKey);
          if (project != null) {
            LocalDate day = LocalDate.ofEpochDay(cell.get(dayKey));
            DailyBytes days = projects.computeIfAbsent(project, key -> new DailyBytes());
            days.all.merge(day, sums.bytes(), Long::sum);
            days.byUser
                .computeIfAbsent(String.valueOf(cell.orNull(userKey)), user -> new HashMap<>())
                .merge(day, sums.bytes(), Long::sum);
            days.cost.add(sums);
          }
        },
        projectKey,
        userKey,
        dayKey);
    if (inputs.usage().count(jobs -> jobs.billing().unpriced()) > 0 && projects.isEmpty()) {
      context.couldNotCheck("the jobs have no known cost");
    }
    Map<String, Boolean> stopped = stoppedProjects(inputs);
    Map<String, Limit> caps = caps(inputs);
    BigDecimal leastCost = inputs.minimumAmount().multiply(BigDecimal.valueOf(TIMES_THE_MINIMUM));
    projects.forEach(
        (project, days) -> {
          BigDecimal cost = days.cost.totals(inputs.pricing()).pricedCost();
          Boolean byOwnLimit = stopped.get(project);
          if (Boolean.TRUE.equals(byOwnLimit) || cost.compareTo(leastCost) < 0) {
            return;
          }
          if (byOwnLimit != null) {
            context.couldNotCheck(
                project, "a quota stopped a job, which came without the message that says whose");
          } else if (days.all.size() < MIN_DAYS) {
            context.couldNotCheck(
                project, "a quota is sized from jobs on " + MIN_DAYS + " days or more");
          } else {
            context.found(describe(context, project, days, cost, caps.get(project)));
          }
        });
  }

  /** The projects in which a limit has stopped a job, and whether it was surely a custom limit. */
  private static Map<String, Boolean> stoppedProjects(RuleInputs inputs) {
    return inputs
        .session()
        .query("savings/rules/stopped-by-limits")
        .bind("ownLabel", Job.OWN_LABEL)
        .bind("start", inputs.daysAgo(RunRate.MONTH))
        .map((row, statement) -> Map.entry(row.getString("project"), row.getBoolean("custom")))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static FindingBuilder describe(
      RuleContext context, String project, DailyBytes days, BigDecimal cost, @Nullable Limit cap) {
    long allBytes = days.all.values().stream().mapToLong(Long::longValue).sum();
    Function<Limit, BigDecimal> blockedCost =
        limit -> Amounts.prorate(cost, limit.blockedBytes(), allBytes);
    Limit ofProject = quota(List.of(days.all));
    Limit ofUser = quota(days.byUser.values());
    BigDecimal blocked =
        Stream.of(ofProject, ofUser, cap)
            .filter(Objects::nonNull)
            .map(blockedCost)
            .max(Comparator.naturalOrder())
            .orElseThrow();
    FindingBuilder finding =
        FindingBuilder.about(
                FindingSubject.Kind.PROJECT,
                project,
                "Set daily quotas on " + project + ", so that one mistake cannot run up the bill")
            .watchingNothing()
            .atStake(context.inputs().isNegligible(blocked) ? null : blocked)
            .because(
                "It spent %s on demand, on %s of the last month, and no job was stopped by a quota or a cap. Google's default allows 200 TiB a day.",
                context.rounded(cost), Formats.count(days.all.size(), "day"))
            .because(
                "A project quota of %s TiB would have %s",
                tib(ofProject), effect(context, ofProject, "been reached on ", "day", blockedCost))
            .because(
                "A quota of %s TiB for each account would have %s",
                tib(ofUser),
                effect(context, ofUser, "been reached on ", "account-day", blockedCost))
            .arithmetic(
                "A quota saves nothing in a good month. Each quota is twice the 90th percentile of daily use, for the project and for its heaviest regular account; the cap is twice the usual size of its largest recurring query.")
            .assuming("Quotas cannot be read from jobs. If you have set them, dismiss this.")
            .risk(
                "Once a quota is reached, queries fail until midnight Pacific time, scheduled ones too, and a backfill will reach it. The cap goes by the estimate, which for a clustered table can be far above the bill.");
    if (cap != null) {
      finding.because(
          "A cap of %s on each job would have %s",
          Formats.bytes(cap.bytes()), effect(context, cap, "refused ", "job", blockedCost));
    }
    String quotas =
        "In the Google Cloud console, under IAM & Admin, Quotas & System Limits, set these for the BigQuery API in %s.\nQuery usage per day: %s TiB\nQuery usage per day per user: %s TiB"
            .formatted(project, tib(ofProject), tib(ofUser));
    String setCap =
        "\nIn each client, such as dbt's profile or bq's flags, set maximum_bytes_billed to ";
    return finding.fix(cap == null ? quotas : quotas + setCap + cap.bytes() + ".");
  }

  private static String effect(
      RuleContext context,
      Limit limit,
      String verb,
      String noun,
      Function<Limit, BigDecimal> blockedCost) {
    return limit.times() == 0
        ? "blocked nothing."
        : verb
            + Formats.count(limit.times(), noun)
            + ", blocking "
            + Formats.bytes(limit.blockedBytes())
            + " ("
            + context.rounded(blockedCost.apply(limit))
            + ").";
  }

  /** One quota that suits every series, since Google takes one value for all accounts. */
  private static Limit quota(Collection<Map<LocalDate, Long>> series) {
    long usual =
        series.stream()
            .map(each -> each.values().stream().sorted().toList())
            .mapToLong(sorted -> sorted.size() < 4 ? 0 : sorted.get((sorted.size() - 1) * 9 / 10))
            .max()
            .orElse(0);
    long[] days =
        series.stream()
            .flatMap(each -> each.values().stream())
            .mapToLong(Long::longValue)
            .toArray();
    if (usual == 0) {
      usual = LongStream.of(days).max().orElse(0);
    }
    long bytes =
        BigDecimal.valueOf(HEADROOM * usual)
            .divide(BigDecimal.valueOf(Pricing.TIB), new MathContext(2, RoundingMode.CEILING))
            .multiply(BigDecimal.valueOf(Pricing.TIB))
            .longValue();
    long[] over =
        LongStream.of(days).map(day -> day - bytes).filter(excess -> excess > 0).toArray();
    return new Limit(bytes, over.length, LongStream.of(over).sum());
  }

  private static String tib(Limit limit) {
    return BigDecimal.valueOf(limit.bytes())
        .divide(BigDecimal.valueOf(Pricing.TIB), new MathContext(2))
        .stripTrailingZeros()
        .toPlainString();
  }

  private static Map<String, Limit> caps(RuleInputs inputs) {
    List<Integer> onDemand =
        inputs.session().summary().billingClasses().entrySet().stream()
            .filter(entry -> entry.getValue().rate().perByte() > 0)
            .map(Map.Entry::getKey)
            .toList();
    return inputs
        .session()
        .query("savings/rules/large-jobs")
        .bind("start", inputs.daysAgo(RunRate.MONTH))
        .bind("classes", onDemand.toString())
        .mapTo(Cap.class)
        .collect(Collectors.toMap(Cap::project, Cap::limit));
  }
}
