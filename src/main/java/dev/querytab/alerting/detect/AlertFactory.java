package dev.querytab.alerting.detect;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.Streams;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.spend.SpendNotes;
import dev.querytab.analysis.storagecost.StorageCosts;
import dev.querytab.analysis.usage.Accounts;
import dev.querytab.analysis.usage.Grouping;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.config.AlertSettings;
import dev.querytab.model.filter.Budget;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.Certainty;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes alerts of findings: the figure, who and which query, how to stop it, and where to look. */
record AlertFactory(ReadSession session, Usage history) {
  private static final int CAUSES = 3;

  private record Cause(JobGroup group, double cost, long jobs) {}

  Alert of(AnomalyDetector.Finding finding) {
    Formats formats = session.settings().formats();
    JobGroup group = finding.group();
    LocalDate began =
        dayOf(
            finding.since().isBefore(finding.at()) ? finding.since() : finding.at().minusNanos(1));
    Filter filter =
        new Filter(
            new Period(began, dayOf(finding.at().minusNanos(1)), formats.zone()),
            List.of(finding.scope()));
    String cost = money(finding.cost());
    String who = account(group);
    List<String> details = new ArrayList<>();
    String headline =
        switch (finding.kind()) {
          case EXPENSIVE_JOB ->
              (finding.jobs() == 1 ? "One job" : finding.jobs() + " jobs")
                  + " cost "
                  + cost
                  + ": "
                  + query(group)
                  + ", run by "
                  + who
                  + ".";
          case RECURRING_QUERY ->
              "About "
                  + cost
                  + " a month if it goes on: "
                  + query(group)
                  + ", run by "
                  + who
                  + (finding.usual() == 0
                      ? ", is new and has run steadily since "
                      : ", cost at most " + money(finding.usual()) + " a month before ")
                  + formats.time(finding.since())
                  + ".";
          default -> {
            causes(filter, finding.at()).forEach(cause -> details.add(describe(cause)));
            yield Accounts.shorten(
                    history.name(finding.scope().dimension(), finding.scope().value()))
                + " has spent "
                + cost
                + " so far on "
                + Formats.day(began)
                + ", against at most "
                + money(finding.usual())
                + " on such a day before. That is "
                + money(30 * finding.cost())
                + " a month if it goes on.";
          }
        };
    if (finding.kind() == Alert.Kind.RECURRING_QUERY
        && group.query() != null
        && group.query().cacheCulprit() != null) {
      details.add(group.query().cacheCulprit() + " keeps it out of the cache.");
    }
    if (group.tool() != null) {
      details.add("It comes from " + requireNonNullElse(group.origin(), group.tool()) + ".");
    }
    if (group.billing().rate().basis().certainty() == Certainty.ESTIMATED) {
      details.add("The cost is an estimate: " + group.billing().rate().basis().description() + ".");
    }
    String subject = finding.scope().writtenValue();
    // A far dearer job may end later in the same quarter of an hour.
    String size = finding.jobs() == 0 ? "" : "|" + Math.getExponent(finding.cost());
    return new Alert(
        finding.at(),
        finding.kind(),
        subject,
        List.of(finding.kind().key() + "|" + subject + "|" + finding.since() + size),
        fingerprint(group),
        headline,
        details,
        new SuggestedCap(session, history)
            .step(group, began, finding.kind() == Alert.Kind.EXPENSIVE_JOB),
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
    List<Cause> causes = causes(filter, crossing.at());
    String amount =
        budget.show(budget.amount().doubleValue(), formats)
            + " for "
            + Formats.period(crossing.term());
    String name =
        "The budget “"
            + budget.name()
            + "”"
            + (crossing.user() == null ? "" : " of " + Accounts.shorten(crossing.user()));
    String headline =
        crossing.percent() == 0
            ? name
                + " is forecast to reach "
                + budget.show(crossing.forecast(), formats)
                + " of "
                + amount
                + "; "
                + budget.show(crossing.used(), formats)
                + " is used."
            : name
                + " has passed "
                + crossing.percent()
                + "%: "
                + budget.show(crossing.used(), formats)
                + " of "
                + amount
                + ".";
    JobGroup top = causes.isEmpty() ? null : causes.get(0).group();
    // Passing a threshold says all that the lower ones would have.
    String scope =
        "budget|"
            + identity(budget)
            + "|"
            + crossing.term().from()
            + "|"
            + Strings.nullToEmpty(crossing.user())
            + "|";
    List<String> keys =
        Stream.concat(
                Stream.of(crossing.percent()),
                budget.thresholds().stream().filter(percent -> percent < crossing.percent()))
            .map(percent -> scope + percent)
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
        top == null ? null : fingerprint(top),
        headline,
        Streams.concat(
                causes.stream().map(this::describe),
                pace(filter, crossing.at()),
                provisos(budget, filter))
            .toList(),
        top == null
            ? null
            : new SuggestedCap(session, history).step(top, crossing.term().from(), false),
        path(filter),
        teams,
        budget.channel() != null
            ? Set.of(budget.channel())
            : teams.isEmpty() ? Set.of(AlertSettings.DEFAULT_CHANNEL) : Set.of());
  }

  /** The costliest pairs of a query and an account, among the jobs that had ended by then. */
  private List<Cause> causes(Filter filter, Instant at) {
    Usage usage = session.select(filter).within(ImmutableRangeSet.of(Range.lessThan(at)));
    Grouping pairs = usage.queryAndUserGrouping();
    Map<Integer, Cause> byPair = new HashMap<>();
    for (JobSums sums : usage.groups()) {
      byPair.merge(
          pairs.indexOf(sums),
          new Cause(sums.group(), sums.roughCost(), sums.jobs()),
          (first, second) ->
              new Cause(
                  first.cost() >= second.cost() ? first.group() : second.group(),
                  first.cost() + second.cost(),
                  first.jobs() + second.jobs()));
    }
    return byPair.values().stream()
        .filter(cause -> cause.cost() > 0)
        .sorted(Comparator.comparingDouble(Cause::cost).reversed())
        .limit(CAUSES)
        .toList();
  }

  private String describe(Cause cause) {
    if (cause.group().isIdle()) {
      return money(cause.cost()) + ": idle capacity.";
    }
    return money(cause.cost())
        + ": "
        + query(cause.group())
        + ", run "
        + Formats.count(cause.jobs(), "time")
        + " by "
        + account(cause.group())
        + ".";
  }

  private String query(JobGroup group) {
    return history.name(Kind.FINGERPRINT.dimension(), fingerprint(group));
  }

  private static @Nullable String fingerprint(JobGroup group) {
    return group.query() == null ? null : group.query().fingerprint();
  }

  private static String account(JobGroup group) {
    return Accounts.shorten(requireNonNullElse(group.user(), "an unknown account"));
  }

  private Set<String> teams(JobGroup group) {
    return Stream.ofNullable(group.value(Kind.TEAM.dimension(), session.settings().attribution()))
        .collect(Collectors.toSet());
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
  private Stream<String> provisos(Budget budget, Filter filter) {
    if (budget.unit() != Budget.Unit.MONEY) {
      return Stream.empty();
    }
    boolean storage =
        budget.mayCountStorage()
            && new StorageCosts(session).costOn(filter, filter.period().to()) != null;
    return Stream.concat(
        storage
            ? Stream.of("It includes storage, " + new StorageCosts(session).basis(filter) + ".")
            : Stream.empty(),
        SpendNotes.of(new Spend(session, filter)).stream());
  }

  private Stream<String> pace(Filter filter, Instant at) {
    Instant dayAgo = at.minus(Duration.ofDays(1));
    Period days = new Period(dayOf(dayAgo), filter.period().to(), filter.period().zone());
    Usage usage =
        session
            .select(new Filter(days, filter.conditions()))
            .within(ImmutableRangeSet.of(Range.closedOpen(dayAgo, at)));
    double cost = usage.groups().stream().mapToDouble(JobSums::roughCost).sum();
    return cost == 0
        ? Stream.empty()
        : Stream.of(
            "Its jobs cost "
                + money(cost)
                + " in the last 24 hours: "
                + money(30 * cost)
                + " a month if it goes on.");
  }

  /** A budget that is raised, or pointed at other jobs, has its thresholds to pass again. */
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
