package dev.querytab.alerting.detect;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.Streams;
import dev.querytab.analysis.explain.Cause;
import dev.querytab.analysis.explain.Causes;
import dev.querytab.analysis.explain.PeriodComparison;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.spend.SpendNotes;
import dev.querytab.analysis.storagecost.StorageCosts;
import dev.querytab.analysis.usage.Amount;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.Key;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.config.AlertSettings;
import dev.querytab.model.facts.Accounts;
import dev.querytab.model.filter.Budget;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
import dev.querytab.model.workloads.WorkloadKey;
import dev.querytab.model.workloads.WorkloadKind;
import dev.querytab.pricing.Certainty;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the alert for an anomaly or a budget threshold: the amount, cause, remedy and link. */
record AlertFactory(ReadSession session) {
  private static final int SPENDERS = 3;
  private static final int CAUSES = 2;

  /** Of the spend that the alert is about. */
  private static final double LEAST_CAUSE = 0.02;

  private record Spender(JobGroup group, double cost, long jobs) {}

  Alert of(AnomalyDetector.Anomaly anomaly) {
    Formats formats = session.settings().formats();
    JobGroup group = anomaly.culprit().costliestGroup();
    Instant lastInstant = anomaly.at().minusNanos(1);
    LocalDate began = dayOf(Comparators.min(anomaly.since(), lastInstant));
    Period period = new Period(began, dayOf(lastInstant), formats.zone());
    Filter filter = new Filter(period, List.of(anomaly.scope()));
    String cost = money(anomaly.cost());
    String usual = money(anomaly.usual());
    WorkloadKind kind = WorkloadKey.parse(group.workload()).kind();
    boolean isModel = kind == WorkloadKind.MODEL || kind == WorkloadKind.TEST;
    String queryAndUser =
        (isModel ? session.names().of(Kind.WORKLOAD.dimension(), group.workload()) : query(group))
            + ", run by "
            + account(group);
    List<Cause> causes =
        switch (anomaly.kind()) {
          case EXPENSIVE_JOB -> List.of();
          case RECURRING_QUERY ->
              WorkloadKey.parse(group.workload()).kind() == WorkloadKind.QUERY
                  ? List.of()
                  : causes(
                      new Filter(
                          period,
                          List.of(new Condition(Kind.WORKLOAD.dimension(), group.workload()))),
                      anomaly.at());
          default -> causes(filter, anomaly.at());
        };
    boolean edited = causes.stream().anyMatch(cause -> cause.kind() == Cause.Kind.EDITED);
    List<String> details = new ArrayList<>(causes.stream().map(this::describe).toList());
    String headline =
        switch (anomaly.kind()) {
          case EXPENSIVE_JOB -> {
            String jobs = anomaly.jobs() == 1 ? "One job" : anomaly.jobs() + " jobs";
            yield jobs + " cost " + cost + ": " + queryAndUser + ".";
          }
          case RECURRING_QUERY ->
              "About %s a month if it goes on: %s, %s %s."
                  .formatted(
                      cost,
                      queryAndUser,
                      anomaly.usual() == 0
                          ? (edited
                              ? "was edited, and has cost that since"
                              : "is new and has run steadily since")
                          : "cost at most " + usual + " a month before",
                      formats.time(anomaly.since()));
          default -> {
            spenders(filter, anomaly.at()).forEach(spender -> details.add(describe(spender)));
            String scope = session.names().of(anomaly.scope().dimension(), anomaly.scope().value());
            yield "%s has spent %s so far on %s, against at most %s on a comparable day. That is %s a month if it goes on."
                .formatted(
                    Accounts.shorten(scope),
                    cost,
                    Formats.day(began),
                    usual,
                    money(30 * anomaly.cost()));
          }
        };
    if (anomaly.kind() == Alert.Kind.RECURRING_QUERY
        && group.query() != null
        && group.query().cacheCulprit() != null) {
      details.add(group.query().cacheCulprit() + " keeps it out of the cache.");
    }
    if (group.tool() != null) {
      details.add(
          "It comes from "
              + (group.origin() == null
                  ? group.tool()
                  : session.names().of(Kind.ORIGIN.dimension(), group.origin()))
              + ".");
    }
    if (group.billing().rate().basis().certainty() == Certainty.ESTIMATED) {
      details.add("The cost is an estimate: " + group.billing().rate().basis().description() + ".");
    }
    String subject = anomaly.scope().writtenValue();
    // The key includes the order of magnitude, since a far more expensive job may end later in the
    // same quarter of an hour.
    String size = anomaly.jobs() == 0 ? "" : "|" + Math.getExponent(anomaly.cost());
    return new Alert(
        anomaly.at(),
        anomaly.kind(),
        subject,
        List.of(anomaly.kind().key() + "|" + subject + "|" + anomaly.since() + size),
        group.fingerprint(),
        headline,
        details,
        new SuggestedCap(session).remedy(group, began, anomaly.kind() == Alert.Kind.EXPENSIVE_JOB),
        path(filter),
        teams(group),
        Set.of());
  }

  Alert of(BudgetThresholds.Crossing crossing) {
    Formats formats = session.settings().formats();
    Budget budget = crossing.budget();
    LocalDate today = dayOf(crossing.at().minusNanos(1));
    Filter filter =
        new Filter(new Period(crossing.term().from(), today, formats.zone()), budget.conditions());
    if (crossing.user() != null) {
      filter = filter.and(new Condition(Kind.USER.dimension(), crossing.user()));
    }
    // A forecast is made as its day begins, and counts nothing of that day as used.
    Instant usedBy =
        crossing.percent() == 0 ? today.atStartOfDay(formats.zone()).toInstant() : crossing.at();
    List<Spender> spenders = spenders(filter, usedBy);
    double compared = crossing.percent() == 0 ? crossing.forecast() : crossing.used();
    Formats apart = formats.apart(BigDecimal.valueOf(compared), budget.amount());
    String amount =
        budget.show(budget.amount().doubleValue(), apart)
            + " for "
            + Formats.period(crossing.term());
    String owner = crossing.user() == null ? "" : " of " + Accounts.shorten(crossing.user());
    String name = "The budget “" + budget.name() + "”" + owner;
    String used = budget.show(crossing.used(), apart);
    String headline =
        crossing.percent() == 0
            ? "%s is forecast to reach %s, against %s; %s is used so far."
                .formatted(name, budget.show(crossing.forecast(), apart), amount, used)
            : "%s has passed %s%%: %s of %s.".formatted(name, crossing.percent(), used, amount);
    JobGroup top = spenders.isEmpty() ? null : spenders.get(0).group();
    // The keys include the lower thresholds, so that those are not raised afterwards.
    String keyPrefix =
        "budget|%s|%s|%s|"
            .formatted(
                identity(budget), crossing.term().from(), Strings.nullToEmpty(crossing.user()));
    List<String> keys =
        Stream.concat(
                Stream.of(crossing.percent()),
                budget.thresholds().stream().filter(percent -> percent < crossing.percent()))
            .map(percent -> keyPrefix + percent)
            .toList();
    Set<String> teams =
        budget.conditions().stream()
            .filter(condition -> condition.dimension().kind() == Kind.TEAM)
            .map(Condition::writtenValue)
            .collect(Collectors.toSet());
    return new Alert(
        crossing.at(),
        crossing.percent() == 0 ? Alert.Kind.BUDGET_FORECAST : Alert.Kind.BUDGET,
        budget.name(),
        keys,
        top == null ? null : top.fingerprint(),
        headline,
        Streams.concat(
                spenders.stream().map(this::describe),
                // A budget for each user or each day can pass hundreds of thresholds in a replay.
                crossing.user() != null || crossing.term().length() == 1
                    ? Stream.empty()
                    : causes(filter, usedBy).stream().map(this::describe),
                lastDayCost(filter, crossing.at()),
                caveats(budget, filter))
            .toList(),
        // A budget that has not run out is routine, and calls for no quota.
        top == null || crossing.percent() < 100
            ? null
            : new SuggestedCap(session).remedy(top, crossing.term().from(), false),
        path(filter),
        teams,
        budget.channel() != null
            ? Set.of(budget.channel())
            : teams.isEmpty() ? Set.of(AlertSettings.DEFAULT_CHANNEL) : Set.of());
  }

  /**
   * The overview's largest stories of a rise, up to a time and against the same weekdays before.
   */
  private List<Cause> causes(Filter filter, Instant at) {
    PeriodComparison comparison =
        new PeriodComparison(new Spend(session, filter), PeriodComparison.Against.WEEK, at);
    double least =
        LEAST_CAUSE
            * comparison
                .now()
                .usage()
                .within(ImmutableRangeSet.of(Range.lessThan(at)))
                .total()
                .pricedCost()
                .doubleValue();
    return Causes.main(comparison, Integer.MAX_VALUE).stream()
        .filter(cause -> cause.kind() != Cause.Kind.OTHER && cause.delta().doubleValue() > least)
        .limit(CAUSES)
        .toList();
  }

  private String describe(Cause cause) {
    return "Up %s against the same weekdays before. %s"
        .formatted(
            session.settings().formats().money(cause.delta()), Accounts.shorten(cause.sentence()));
  }

  /** The costliest pairs of a query and an account, among the jobs that had ended before a time. */
  private List<Spender> spenders(Filter filter, Instant at) {
    Usage usage = session.select(filter).within(ImmutableRangeSet.of(Range.lessThan(at)));
    Key<String> query = usage.key(Kind.FINGERPRINT.dimension());
    Key<String> user = usage.key(Kind.USER.dimension());
    List<Spender> spenders = new ArrayList<>();
    for (Amount cost : usage.largest("sum(cost)", SPENDERS, query, user)) {
      Usage runs =
          usage
              .where(Kind.FINGERPRINT.dimension(), cost.values().orNull(query))
              .where(Kind.USER.dimension(), cost.values().orNull(user));
      spenders.add(new Spender(runs.costliestGroup(), cost.amount(), runs.total().jobs()));
    }
    return spenders;
  }

  private String describe(Spender spender) {
    if (spender.group().isIdle()) {
      return money(spender.cost()) + ": unused slots.";
    }
    return "%s: %s, run %s by %s."
        .formatted(
            money(spender.cost()),
            query(spender.group()),
            Formats.count(spender.jobs(), "time"),
            account(spender.group()));
  }

  private String query(JobGroup group) {
    return session.names().of(Kind.FINGERPRINT.dimension(), group.fingerprint());
  }

  private static String account(JobGroup group) {
    return Accounts.shorten(requireNonNullElse(group.user(), "an unknown account"));
  }

  private Set<String> teams(JobGroup group) {
    return Stream.ofNullable(group.team()).collect(Collectors.toSet());
  }

  private String money(double amount) {
    return session.settings().formats().money(BigDecimal.valueOf(amount));
  }

  private LocalDate dayOf(Instant instant) {
    return LocalDate.ofInstant(instant, session.settings().zone());
  }

  /** An alert about one query opens that query's own page. */
  private static String path(Filter filter) {
    List<Condition> conditions = filter.conditions();
    boolean oneQuery =
        conditions.size() == 1
            && conditions.get(0).dimension().kind() == Kind.FINGERPRINT
            && conditions.get(0).value() != null;
    return oneQuery
        ? "/queries/" + conditions.get(0).value() + Filter.all(filter.period()).queryString()
        : "/" + filter.queryString();
  }

  /** What a reader must know before quoting a budget's figure. */
  private Stream<String> caveats(Budget budget, Filter filter) {
    if (budget.unit() != Budget.Unit.MONEY) {
      return Stream.empty();
    }
    StorageCosts storage = new StorageCosts(session);
    boolean withStorage =
        budget.mayCountStorage() && storage.costOn(filter, filter.period().to()) != null;
    return Stream.concat(
        Stream.ofNullable(
            withStorage ? "It includes storage, " + storage.basis(filter) + "." : null),
        SpendNotes.of(new Spend(session, filter)).stream());
  }

  private Stream<String> lastDayCost(Filter filter, Instant at) {
    Instant dayAgo = at.minus(Duration.ofDays(1));
    Period days = new Period(dayOf(dayAgo), filter.period().to(), filter.period().zone());
    Usage usage =
        session
            .select(new Filter(days, filter.conditions()))
            .within(ImmutableRangeSet.of(Range.closedOpen(dayAgo, at)));
    double cost = usage.byKind().stream().mapToDouble(JobSums::roughCost).sum();
    return cost == 0
        ? Stream.empty()
        : Stream.of(
            "Its jobs cost %s in the last 24 hours: %s a month if it goes on."
                .formatted(money(cost), money(30 * cost)));
  }

  /** Part of the alert's key, so that a budget with a new amount or filter alerts afresh. */
  private static String identity(Budget budget) {
    return Stream.concat(
            Stream.of(
                budget.name(),
                budget.amount().stripTrailingZeros().toPlainString(),
                budget.unit().name(),
                budget.term().name()),
            budget.conditions().stream().map(Condition::written))
        .collect(Collectors.joining("|"));
  }
}
