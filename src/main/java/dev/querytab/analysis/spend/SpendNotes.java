package dev.querytab.analysis.spend;

import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.CapacityBill;
import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.StoreSummary;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.facts.JobOrSum;
import dev.querytab.model.facts.Location;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.BillingFacts;
import dev.querytab.pricing.Certainty;
import dev.querytab.pricing.Pricing;
import dev.querytab.pricing.PricingBasis;
import dev.querytab.pricing.Sku;
import dev.querytab.pricing.UnitRate;
import dev.querytab.store.coverage.CollectionOmissions;
import dev.querytab.store.jobs.RenamedKeys;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a reader must know before quoting a spend figure, in sentences. */
public final class SpendNotes {
  public static final String SHARED_BY_TABLE =
      "BigQuery reports no bytes per table, so a job's cost is shared among the tables it read by their sizes, or evenly where those are unknown. It counts as a job under each.";

  public static final String ONLY_OWN_JOBS =
      "Only the collecting account's own jobs are here, not everyone's.";

  private record Group(
      UnitRate rate,
      boolean billedElsewhere,
      boolean locationAssumed,
      long jobs,
      @Nullable BigDecimal cost) {}

  private SpendNotes() {}

  public static List<String> of(Spend spend) {
    ReadSession session = spend.session();
    List<Group> groups = groups(spend);
    List<String> notes = new ArrayList<>();
    if (spend.coverage().onlyOwnJobs(spend.filter().period())) {
      notes.add(ONLY_OWN_JOBS);
    }
    notes.addAll(session.summary().jobFailures());
    notes.addAll(
        CollectionOmissions.CAPACITY_BILL.notes(session.handle(), spend.filter().period().range()));
    spend.filter().conditions().stream()
        .map(Condition::dimension)
        .distinct()
        .filter(
            dimension ->
                dimension.kind() == Dimension.Kind.LABEL
                    && spend.usage().contains(dimension, JobOrSum.MANY_VALUES))
        .forEach(label -> notes.add(manyValues(label)));

    Period period = spend.filter().period();
    session.summary().dailyTotals().stream()
        .filter(totals -> totals.overlaps(period) && !totals.isExactIn(period.zone()))
        .findFirst()
        .ifPresent(
            totals ->
                notes.add(
                    "Older jobs are kept as totals for days in "
                        + totals.zone()
                        + ", so in "
                        + period.zone()
                        + " some hours of their spend show on the next day."));
    if (groups.isEmpty() && spend.uncheckedJobs() == 0 && !spend.filter().conditions().isEmpty()) {
      noMatch(spend).ifPresent(notes::add);
    }
    if (spend.uncheckedJobs() > 0) {
      notes.add(
          "Not in the total: "
              + Formats.count(spend.uncheckedJobs(), "job")
              + " that may match the filter, but came without the column that it asks about.");
    }
    notes.addAll(GapNotes.missing(spend));
    uncertain(groups, session.settings().formats(), notes);
    long elsewhere = groups.stream().filter(Group::billedElsewhere).mapToLong(Group::jobs).sum();
    if (elsewhere > 0) {
      notes.add(Formats.count(elsewhere, "job") + " " + BillingFacts.BILLED_ELSEWHERE);
    }
    capacity(spend, groups, notes);
    doubtfulPrices(groups, session.pricing(), notes);
    notes.addAll(GapNotes.minor(spend));
    long unplaced = session.summary().reservationUnknownIn(period);
    if (unplaced > 0) {
      notes.add(
          Formats.count(unplaced, "query")
              + (spend.filter().conditions().isEmpty() ? "" : ", in or out of this filter,")
              + " came without reservation_id. Each is priced as its project usually is, or else on demand; import them again with that column.");
    }
    long unfinished = session.summary().unfinishedIn(spend.filter().period());
    if (unfinished > 0) {
      notes.add(
          Formats.count(unfinished, "job")
              + (spend.filter().conditions().isEmpty() ? "" : ", in or out of this filter,")
              + " had not finished when last seen, and will count on finishing.");
    }
    return notes;
  }

  /** A value may be misspelt only if no job of any time has it. */
  private static Optional<String> noMatch(Spend spend) {
    StoreSummary summary = spend.session().summary();
    Period period = spend.filter().period();
    Period ever =
        new Period(period.dayOf(summary.oldest()), period.dayOf(summary.newest()), period.zone());
    Usage history = spend.session().select(spend.filter().during(ever));
    List<String> unheardOf =
        RenamedKeys.present(spend.filter(), spend.session()::handle).conditions().stream()
            .filter(
                condition ->
                    condition.dimension().kind() != Dimension.Kind.DAY
                        && condition.value() != null
                        && !condition.value().equals(Condition.IDLE)
                        && !history.contains(condition.dimension(), condition.value()))
            .map(condition -> condition.dimension() + "=" + condition.writtenValue())
            .toList();
    if (!unheardOf.isEmpty()) {
      return Optional.of(
          "No job in the store has "
              + Formats.some(unheardOf)
              + ". If that is a surprise, check its spelling.");
    }
    return spend.total().cost() == null
        ? Optional.empty()
        : Optional.of("No job of this period matches the filter.");
  }

  /** For any figures by team. */
  public static Optional<String> ofTeams(Spend spend) {
    Totals unknown = spend.ofUnknownTeam();
    return unknown.jobs() == 0
        ? Optional.empty()
        : Optional.of(
            "The team of "
                + Formats.count(unknown.jobs(), "job")
                + (unknown.cost() == null
                    ? ""
                    : ", costing "
                        + spend.session().settings().formats().money(unknown.cost())
                        + ",")
                + " is unknown: they came without a column that the team rules ask about. They are under (no team) unless a later rule fits, so any team may have spent more.");
  }

  /** What only a breakdown by its dimension needs said. */
  public static List<String> of(Spend spend, Breakdown breakdown) {
    return switch (breakdown.dimension().kind()) {
      case LABEL -> ofLabels(spend, breakdown);
      case TEAM -> ofTeams(spend).stream().toList();
      default -> List.of();
    };
  }

  private static List<String> ofLabels(Spend spend, Breakdown breakdown) {
    long unknown = spend.jobsLacking(breakdown.dimension());
    List<String> notes = new ArrayList<>();
    if (breakdown.rows().stream().anyMatch(line -> JobOrSum.MANY_VALUES.equals(line.key()))) {
      notes.add(manyValues(breakdown.dimension()));
    }
    if (unknown > 0) {
      notes.add(
          Formats.count(unknown, "job")
              + " came from an export without labels, so whether they had any is unknown.");
    }
    if (unknown < breakdown.total().jobs()
        && breakdown.rows().stream().allMatch(line -> line.key() == null)) {
      notes.add(
          "No job has the label "
              + breakdown.dimension().labelKey()
              + ". Labels on a table or dataset, such as those of a dbt model's config, do not reach its jobs; for dbt, set job-label: true under query-comment.");
    }
    return notes;
  }

  private static String manyValues(Dimension label) {
    return "Where the label "
        + label.labelKey()
        + " had very many values, jobs are summed under "
        + JobOrSum.MANY_VALUES
        + ", so any one value may have cost more. List it in collect.keep-labels to keep them apart.";
  }

  private static List<Group> groups(Spend spend) {
    IdentityHashMap<BillingClass, CostAccumulator> tallies = new IdentityHashMap<>();
    Set<String> assumed = new HashSet<>();
    for (JobSums sums : spend.usage().coarseGroups()) {
      tallies.computeIfAbsent(sums.billing(), billing -> new CostAccumulator()).add(sums);
      if (sums.group().locationAssumed()) {
        assumed.add(sums.billing().facts().location());
      }
    }
    List<Group> groups = new ArrayList<>();
    tallies.forEach(
        (billing, tally) ->
            groups.add(
                new Group(
                    billing.rate(),
                    billing.facts().billedElsewhere(),
                    assumed.contains(billing.facts().location()),
                    tally.jobs(),
                    tally.totals(spend.session().pricing()).cost())));
    return groups;
  }

  private static void uncertain(List<Group> groups, Formats formats, List<String> notes) {
    Map<String, List<Group>> byExplanation =
        groups.stream()
            .filter(group -> group.rate().basis().certainty() != Certainty.MEASURED)
            .sorted(
                Comparator.comparing((Group group) -> group.rate().basis())
                    .reversed()
                    .thenComparing(group -> explanation(group.rate())))
            .collect(
                Collectors.groupingBy(
                    group -> explanation(group.rate()), LinkedHashMap::new, Collectors.toList()));
    byExplanation.forEach(
        (explanation, alike) -> {
          String jobs = Formats.count(alike.stream().mapToLong(Group::jobs).sum(), "job");
          Optional<BigDecimal> cost =
              alike.stream().map(Group::cost).filter(Objects::nonNull).reduce(BigDecimal::add);
          notes.add(
              cost.map(amount -> formats.money(amount) + " is an estimate: ")
                      .orElse("Not in the total: ")
                  + (alike.get(0).rate().basis().idle() ? "" : jobs + " ")
                  + explanation
                  + ".");
        });
  }

  private static void capacity(Spend spend, List<Group> groups, List<String> notes) {
    ReadSession session = spend.session();
    if (session.summary().hasCapacityBill()) {
      notes.addAll(CapacityBill.of(session).problems());
    }
    groups.stream()
        .filter(group -> group.rate().basis().idle())
        .map(Group::cost)
        .filter(Objects::nonNull)
        .reduce(BigDecimal::add)
        .ifPresent(
            idle ->
                notes.add(
                    session.settings().formats().money(idle)
                        + " is idle capacity: slots that were billed, and that no job we have used. Jobs of other projects, or still running, may have."));
  }

  /** Each price behind the total, with where it is from. */
  public static List<String> rates(Spend spend) {
    Pricing pricing = spend.session().pricing().on(spend.filter().period().to());
    return groups(spend).stream()
        .map(Group::rate)
        .flatMap(
            rate ->
                Stream.ofNullable(rate.sku())
                    .flatMap(sku -> pricing.describe(rate.location(), sku).stream()))
        .distinct()
        .sorted()
        .toList();
  }

  private static String explanation(UnitRate rate) {
    Sku sku = rate.sku();
    return rate.basis() == PricingBasis.NO_PRICE && sku != null
        ? "in "
            + Location.display(rate.location())
            + ", for which there is no price. Set "
            + sku.setting(rate.location())
        : rate.basis().description();
  }

  private static void doubtfulPrices(List<Group> groups, Pricing pricing, List<String> notes) {
    Set<String> sentences = new TreeSet<>();
    for (Group group : groups) {
      String location = group.rate().location();
      Sku sku = group.rate().sku();
      if (group.locationAssumed()) {
        sentences.add(
            "Some jobs came without a location, and are priced as "
                + Location.display(location)
                + ".");
      }
      if (sku != null
          && pricing.prices().find(location, sku).filter(price -> !price.confirmed()).isPresent()) {
        sentences.add(
            "The price for "
                + Location.display(location)
                + " is from an old or undated source. Check it, and confirm it by setting "
                + sku.setting(location)
                + ".");
      }
    }
    notes.addAll(sentences);
  }
}
