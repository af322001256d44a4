package dev.querytab.analysis.capacity;

import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.CoveredTime;
import dev.querytab.model.facts.Location;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * What a replay rests on. Each reason is a clause, to follow a colon.
 *
 * @param days those replayed
 * @param recurs whether they can be taken to stand for a month
 * @param incidents a sentence on the days that stood out and are left out; null if none did
 * @param unsurePayment why what is paid now is not all known; null if it is
 * @param doubt why no advice should rest on it; null if some may
 */
public record ReplayBasis(
    double days,
    boolean recurs,
    @Nullable String incidents,
    @Nullable String unsurePayment,
    @Nullable String doubt,
    List<String> notes) {
  private static final int LEAST_DAYS = 14;

  static ReplayBasis none(String reason) {
    return new ReplayBasis(0, false, null, reason, reason, List.of());
  }

  static ReplayBasis of(
      Spend spend,
      ReplayWindow stretch,
      ProjectLoad load,
      CurrentPricing present,
      double timelineShare,
      FixReductions fixes) {
    String unsurePayment =
        !present.billKnown()
            ? "a reservation's bill or its commitments are not collected"
            : load.unpricedShare() > ReservationSizer.MOST_UNKNOWN
                    && spend.total().unpricedJobs() > 0
                ? "some jobs have no bytes billed, or no price"
                : null;
    List<String> notes = new ArrayList<>(List.of(source(stretch, timelineShare)));
    notes.addAll(ofTime(spend, stretch));
    notes.add(
        "Each maximum is the lowest at which work waits a mean of no more than a tenth of its run, and never over ten minutes. Google's autoscaler often takes more than is needed, and the same query uses different slot time on a reservation.");
    if (fixes.any()) {
      notes.add(
          "The cost once fixed takes each finding that is not set aside to cut its queries' bytes and slot time alike, and any slots that it frees to be given up.");
    }
    notes.addAll(ofPayment(spend, present));
    notes.addAll(ofJobs(load));
    return new ReplayBasis(
        stretch.time().days(),
        stretch.recurs(),
        incidents(spend, stretch, present),
        unsurePayment,
        unsurePayment != null ? unsurePayment : doubt(spend, stretch, load),
        List.copyOf(notes));
  }

  private static @Nullable String doubt(Spend spend, ReplayWindow stretch, ProjectLoad load) {
    if (Math.round(stretch.time().days()) < LEAST_DAYS) {
      return "it needs "
          + LEAST_DAYS
          + " days of the present work, and has "
          + Formats.decimal(stretch.time().days());
    }
    if (!stretch.recurs()) {
      return "too little of the work recurs";
    }
    if (spend.coverage().onlyOwnJobs(spend.filter().period())) {
      return "only one account's jobs were collected";
    }
    return load.unpricedShare() < PricingOptions.NEARLY_NONE
            && load.unplacedShare() < PricingOptions.NEARLY_NONE
            && load.nonQueryShare() < PricingOptions.NEARLY_NONE
            && load.trainingCost() <= PricingOptions.NEARLY_NONE * load.onDemand().doubleValue()
            && !load.projects().isEmpty()
        ? null
        : "it needs jobs that have their bytes, slot time and start, and few loads, background jobs or model training among them";
  }

  private static String source(ReplayWindow stretch, double timeline) {
    String spread =
        "each job's slot time spread evenly from its start to its end, which hides bursts and so understates what the one-minute minimum costs";
    return "A replay of "
        + Formats.decimal(stretch.time().days())
        + (stretch.time().days() == 1 ? " day in " : " days in ")
        + Location.display(stretch.location())
        + ", scaled to 30, at today's prices. It is from "
        + (timeline > 0.9995
            ? "JOBS_TIMELINE, second by second."
            : timeline == 0
                ? spread + "."
                : "JOBS_TIMELINE for "
                    + Formats.percent(timeline)
                    + " of the slot time, and for the rest from "
                    + spread
                    + ".");
  }

  /** An incident that a reservation's maximum kept cheap may be ruinous on demand. */
  private static @Nullable String incidents(
      Spend spend, ReplayWindow stretch, CurrentPricing present) {
    SortedSet<LocalDate> days = stretch.leftOut().incidents();
    if (days.isEmpty()) {
      return null;
    }
    CoveredTime time = ReplayWindow.timeOf(days, spend.filter().period());
    Formats formats = spend.session().settings().formats();
    String sentence =
        "Left out as not recurring: "
            + Formats.some(days.stream().map(Formats::day).toList())
            + ", which cost "
            + formats.money(spend.totalIn(time).cost());
    if (present.edition() == null) {
      return sentence + ".";
    }
    ReplayedJobs sample =
        new ReplayedJobs(spend.session(), stretch.location(), time.times(), FixReductions.NONE);
    ProjectLoad load = ProjectLoad.sum(ProjectLoad.read(sample, spend.filter()));
    BigDecimal onDemand =
        load.unpricedShare() > ReservationSizer.MOST_UNKNOWN ? null : load.onDemand();
    return sentence + " (on demand: " + formats.money(onDemand) + ").";
  }

  private static List<String> ofTime(Spend spend, ReplayWindow stretch) {
    List<String> notes = new ArrayList<>();
    Period period = spend.filter().period();
    SortedSet<LocalDate> outdated = stretch.leftOut().outdated();
    if (!outdated.isEmpty()) {
      notes.add(
          "Left out, since the work or the way it is paid for has changed since: "
              + Formats.count(outdated.size(), "day")
              + " up to "
              + Formats.day(outdated.last())
              + ".");
    }
    List<String> behind = spend.coverage().sourcesBehind(period);
    if (!behind.isEmpty()) {
      notes.add(
          "Only the time that has every project's jobs is replayed, and less is collected for "
              + Formats.some(behind)
              + ".");
    }
    return notes;
  }

  private static List<String> ofPayment(Spend spend, CurrentPricing present) {
    List<String> notes = new ArrayList<>();
    if (present.committed()) {
      notes.add(
          "Every row includes "
              + spend.session().settings().formats().money(present.held().monthlyCost())
              + " a month of commitments, which are billed until they end whatever you change.");
    }
    if (!present.billKnown()) {
      notes.add(
          "A reservation's bill or its commitments are not collected. What you pay now is an estimate, and any commitment would go on being billed beside each of the other rows.");
    }
    if (spend.filter().conditions().size() > 1 && spend.session().summary().hasCapacityBill()) {
      notes.add(
          "What you pay now is these projects' share, without idle capacity unless that is spread. The other rows leave out any commitment.");
    }
    if (SlotUse.jobsOfUnknownReservation(spend.session(), spend.filter()) > 0) {
      notes.add(
          "Some jobs came without the column reservation_id. What you pay now takes them to have run on demand.");
    }
    return notes;
  }

  private static List<String> ofJobs(ProjectLoad load) {
    List<String> notes = new ArrayList<>();
    if (load.nonQueryShare() > 0) {
      notes.add(
          "Loads and background jobs in reservations are replayed too, but the statements move only queries.");
    }
    if (load.unpricedShare() > 0) {
      notes.add(
          "On demand leaves out jobs with "
              + Formats.percent(load.unpricedShare())
              + " of the slot time, which have no bytes billed or no price.");
    }
    if (load.unplacedShare() > 0) {
      notes.add(
          "Jobs with "
              + Formats.percent(load.unplacedShare())
              + " of the on-demand cost lack their slot time or their start, or are held as sums.");
    }
    if (load.trainingCost() > 0) {
      notes.add("On demand prices model training of an unknown type at its upper bound.");
    }
    return notes;
  }
}
