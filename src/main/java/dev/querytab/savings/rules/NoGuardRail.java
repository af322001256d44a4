package dev.querytab.savings.rules;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.model.facts.Job;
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
import org.jspecify.annotations.Nullable;

/** An on-demand project in which nothing has ever been seen to stop a runaway query. */
final class NoGuardRail implements SavingsRule {
  private static final int LEAST_DAYS = 14;
  private static final int TIMES_THE_FLOOR = 25;
  private static final int HEADROOM = 2;

  /** A project's on-demand bytes on each day, by Pacific time as quotas go. */
  private static final class Days {
    final Map<LocalDate, Long> all = new HashMap<>();
    final Map<String, Map<LocalDate, Long>> byUser = new HashMap<>();
    final CostAccumulator cost = new CostAccumulator();
  }

  private record Limit(long bytes, long times, long blockedBytes) {}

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
    if (inputs.session().summary().oldest().isAfter(inputs.daysAgo(LEAST_DAYS))) {
      context.couldNotCheck("it needs jobs from " + LEAST_DAYS + " days or more");
      return;
    }
    if (!context.seesEveryAccount()) {
      return;
    }
    Map<String, Days> projects = new TreeMap<>();
    inputs
        .usage()
        .forEachQuarterHour(
            quarter -> {
              LocalDate day = LocalDate.ofInstant(quarter, Period.INVOICE_ZONE);
              return sums -> {
                JobGroup group = sums.group();
                if (group.project() != null && RecurringWork.ON_DEMAND.test(group)) {
                  Days days = projects.computeIfAbsent(group.project(), project -> new Days());
                  days.all.merge(day, sums.bytes(), Long::sum);
                  days.byUser
                      .computeIfAbsent(String.valueOf(group.user()), user -> new HashMap<>())
                      .merge(day, sums.bytes(), Long::sum);
                  days.cost.add(sums);
                }
              };
            });
    if (inputs.usage().count(RecurringWork.UNPRICED) > 0 && projects.isEmpty()) {
      context.couldNotCheck("the jobs have no known cost");
    }
    Map<String, Boolean> stopped = stoppedProjects(inputs);
    Map<String, Limit> caps = caps(inputs);
    projects.forEach(
        (project, days) -> {
          BigDecimal cost = days.cost.totals(inputs.session().pricing()).pricedCost();
          Boolean byOwnLimit = stopped.get(project);
          if (Boolean.TRUE.equals(byOwnLimit)
              || cost.compareTo(inputs.floor().multiply(BigDecimal.valueOf(TIMES_THE_FLOOR))) < 0) {
            return;
          }
          if (byOwnLimit != null) {
            context.couldNotCheck(
                project, "a quota stopped a job, which came without the message that says whose");
          } else if (days.all.size() < LEAST_DAYS) {
            context.couldNotCheck(
                project, "a quota is sized from jobs on " + LEAST_DAYS + " days or more");
          } else {
            context.found(draft(context, project, days, cost, caps.get(project)));
          }
        });
  }

  /**
   * The projects in which a limit has stopped a job, and whether it is surely one of the user's.
   */
  private static Map<String, Boolean> stoppedProjects(RuleInputs inputs) {
    return inputs
        .session()
        .query("savings/rules/stopped-by-limits")
        .bind("ownLabel", Job.OWN_LABEL)
        .bind("start", inputs.daysAgo(RunRate.MONTH))
        .map((row, statement) -> Map.entry(row.getString("project"), row.getBoolean("custom")))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static FindingBuilder draft(
      RuleContext context, String project, Days days, BigDecimal cost, @Nullable Limit cap) {
    BigDecimal allBytes =
        BigDecimal.valueOf(days.all.values().stream().mapToLong(Long::longValue).sum());
    Function<Limit, BigDecimal> worth =
        limit ->
            cost.multiply(BigDecimal.valueOf(limit.blockedBytes()))
                .divide(allBytes, MathContext.DECIMAL64);
    Limit ofProject = quota(List.of(days.all));
    Limit ofUser = quota(days.byUser.values());
    BigDecimal blocked =
        Stream.of(ofProject, ofUser, cap)
            .filter(Objects::nonNull)
            .map(worth)
            .max(Comparator.naturalOrder())
            .orElseThrow();
    FindingBuilder draft =
        new FindingBuilder(
                FindingSubject.named(FindingSubject.Kind.PROJECT, project),
                "Set daily quotas on " + project + ", so that one mistake cannot run up the bill")
            .metered(WatchedSpend.NONE)
            .atStake(blocked.compareTo(context.inputs().floor()) < 0 ? null : blocked)
            .because(
                "It spent "
                    + context.money(cost)
                    + " on demand, on "
                    + Formats.count(days.all.size(), "day")
                    + " of the last month, and no job was stopped by a quota or a cap. Google's default allows 200 TiB a day.")
            .because(
                "A project quota of "
                    + tib(ofProject)
                    + " TiB would have "
                    + effect(context, ofProject, "been reached on ", "day", worth))
            .because(
                "A quota of "
                    + tib(ofUser)
                    + " TiB for each account would have "
                    + effect(context, ofUser, "been reached on ", "account-day", worth))
            .sum(
                "A guard saves nothing in a good month. Each quota is twice the 90th-percentile day (the second-highest of ten), for the project and for its heaviest regular account; the cap is twice the usual size of its largest recurring query.")
            .assuming("Quotas cannot be read from jobs. If you have set them, dismiss this.")
            .risk(
                "Once a quota is reached, queries fail until midnight Pacific time, scheduled ones too, and a backfill will reach it. The cap goes by the estimate, which for a clustered table can be far above the bill.");
    if (cap != null) {
      draft.because(
          "A cap of "
              + Formats.bytes(cap.bytes())
              + " on each job would have "
              + effect(context, cap, "refused ", "job", worth));
    }
    return draft.fix(
        "In the Google Cloud console, under IAM & Admin, Quotas & System Limits, set these for the BigQuery API in "
            + project
            + ".\nQuery usage per day: "
            + tib(ofProject)
            + " TiB\nQuery usage per day per user: "
            + tib(ofUser)
            + " TiB"
            + (cap == null
                ? ""
                : "\nIn each client, such as dbt's profile or bq's flags, set maximum_bytes_billed to "
                    + cap.bytes()
                    + "."),
        null);
  }

  private static String effect(
      RuleContext context,
      Limit limit,
      String verb,
      String noun,
      Function<Limit, BigDecimal> worth) {
    return limit.times() == 0
        ? "blocked nothing."
        : verb
            + Formats.count(limit.times(), noun)
            + ", blocking "
            + Formats.bytes(limit.blockedBytes())
            + " ("
            + context.money(worth.apply(limit))
            + ").";
  }

  /** One limit for all, since Google takes one value for every account. */
  private static Limit quota(Collection<Map<LocalDate, Long>> spenders) {
    long usual =
        spenders.stream()
            .map(days -> days.values().stream().sorted().toList())
            .mapToLong(sorted -> sorted.size() < 4 ? 0 : sorted.get((sorted.size() - 1) * 9 / 10))
            .max()
            .orElse(0);
    if (usual == 0) {
      usual =
          spenders.stream()
              .flatMap(days -> days.values().stream())
              .mapToLong(Long::longValue)
              .max()
              .orElse(0);
    }
    long bytes =
        BigDecimal.valueOf(HEADROOM * usual)
            .divide(BigDecimal.valueOf(Pricing.TIB), new MathContext(2, RoundingMode.CEILING))
            .multiply(BigDecimal.valueOf(Pricing.TIB))
            .longValue();
    long[] over =
        spenders.stream()
            .flatMap(days -> days.values().stream())
            .mapToLong(day -> day - bytes)
            .filter(excess -> excess > 0)
            .toArray();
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
        inputs.session().storedInventory().billingClasses().entrySet().stream()
            .filter(entry -> entry.getValue().rate().perByte() > 0)
            .map(Map.Entry::getKey)
            .toList();
    return inputs
        .session()
        .query("savings/rules/large-jobs")
        .bind("start", inputs.daysAgo(RunRate.MONTH))
        .bind("classes", onDemand.toString())
        .map(
            (row, statement) ->
                Map.entry(
                    row.getString("project"),
                    new Limit(
                        row.getLong("cap"), row.getLong("jobs"), row.getLong("bytes_billed"))))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
