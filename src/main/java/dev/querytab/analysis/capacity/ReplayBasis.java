package dev.querytab.analysis.capacity;

import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.CoveredTime;
import dev.querytab.model.facts.Location;
import dev.querytab.model.format.Formats;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * The data behind a replay, and how far it can be trusted. Each reason is a clause, to follow a
 * colon.
 *
 * @param days how many were replayed
 * @param recurs whether those days can stand for a month
 * @param incidents a sentence on the peak days that are left out; null if there are none
 * @param whyCostUncertain why the current cost is not fully known; null if it is
 * @param whyUnreliable why no advice should be based on the replay; null if it may be
 */
public record ReplayBasis(
    double days,
    boolean recurs,
    @Nullable String incidents,
    @Nullable String whyCostUncertain,
    @Nullable String whyUnreliable,
    List<String> notes) {
  private static final int MIN_DAYS = 14;

  static ReplayBasis none(String reason) {
    return new ReplayBasis(0, false, null, reason, reason, List.of());
  }

  static ReplayBasis of(
      Spend spend,
      ReplayWindow window,
      ProjectWork work,
      CurrentPricing current,
      double timelineShare,
      FixReductions fixes) {
    String whyCostUncertain =
        !current.billKnown()
            ? "a reservation's bill or its commitments are not collected"
            : work.unpricedShare() > ReservationSizer.MAX_UNKNOWN_SHARE
                    && spend.total().unpricedJobs() > 0
                ? "some jobs have no bytes billed, or no price"
                : null;
    List<String> notes = new ArrayList<>(List.of(sourceNote(window, timelineShare)));
    addTimeNotes(spend, window, notes);
    notes.add(
        "Each maximum is the lowest at which work waits a mean of no more than a tenth of its run, and never over ten minutes. Google's autoscaler often takes more than is needed, and the same query uses different slot time on a reservation.");
    if (fixes.any()) {
      notes.add(
          "The cost after other fixes assumes that each open finding cuts its queries' bytes and slot time alike, and that freed slots are given up.");
    }
    addPaymentNotes(spend, current, notes);
    addJobNotes(work, notes);
    return new ReplayBasis(
        window.time().days(),
        window.recurs(),
        incidents(spend, window, current),
        whyCostUncertain,
        whyCostUncertain != null ? whyCostUncertain : whyUnreliable(spend, window, work),
        List.copyOf(notes));
  }

  private static @Nullable String whyUnreliable(
      Spend spend, ReplayWindow window, ProjectWork work) {
    if (Math.round(window.time().days()) < MIN_DAYS) {
      return "it needs %s days of the present work, and has %s"
          .formatted(MIN_DAYS, Formats.decimal(window.time().days()));
    }
    if (!window.recurs()) {
      return "too little of the work recurs";
    }
    if (spend.coverage().onlyOwnJobs(spend.filter().period())) {
      return "only one account's jobs were collected";
    }
    return work.unpricedShare() < OptionPricer.NEARLY_NONE
            && work.untimedShare() < OptionPricer.NEARLY_NONE
            && work.nonQueryShare() < OptionPricer.NEARLY_NONE
            && work.trainingCost() <= OptionPricer.NEARLY_NONE * work.onDemand().doubleValue()
            && !work.projects().isEmpty()
        ? null
        : "it needs jobs that have their bytes, slot time and start, and few loads, background jobs or model training among them";
  }

  private static String sourceNote(ReplayWindow window, double timelineShare) {
    String spread =
        "each job's slot time spread evenly from its start to its end, which hides bursts and so understates what the one-minute minimum costs";
    String mixed =
        "JOBS_TIMELINE for %s of the slot time, and for the rest from %s"
            .formatted(Formats.percent(timelineShare), spread);
    double days = window.time().days();
    return "A simulation of %s %s in %s, scaled to 30, at today's prices. It is from %s."
        .formatted(
            Formats.decimal(days),
            days == 1 ? "day" : "days",
            Location.display(window.location()),
            timelineShare > 0.9995
                ? "JOBS_TIMELINE, second by second"
                : timelineShare == 0 ? spread : mixed);
  }

  /** Gives the on-demand cost too, since an incident that a maximum kept cheap may be ruinous. */
  private static @Nullable String incidents(
      Spend spend, ReplayWindow window, CurrentPricing current) {
    SortedSet<LocalDate> days = window.leftOut().incidents();
    if (days.isEmpty()) {
      return null;
    }
    CoveredTime time = ReplayWindow.timeOf(days, spend.filter().period());
    Formats formats = spend.session().settings().formats();
    String sentence =
        "Left out as not recurring: %s, which cost %s"
            .formatted(
                Formats.some(days.stream().map(Formats::day).toList()),
                formats.money(spend.totalIn(time).cost()));
    if (current.edition() == null) {
      return sentence + ".";
    }
    ReplayedJobs jobs = new ReplayedJobs(spend.session(), window.location(), time.times());
    ProjectWork work = ProjectWork.sum(ProjectWork.read(jobs, spend.filter()));
    BigDecimal onDemand =
        work.unpricedShare() > ReservationSizer.MAX_UNKNOWN_SHARE ? null : work.onDemand();
    return sentence + " (on demand: " + formats.money(onDemand) + ").";
  }

  private static void addTimeNotes(Spend spend, ReplayWindow window, List<String> notes) {
    SortedSet<LocalDate> outdated = window.leftOut().outdated();
    if (!outdated.isEmpty()) {
      notes.add(
          "Left out, since the work or the way it is paid for has changed since: %s up to %s."
              .formatted(Formats.count(outdated.size(), "day"), Formats.day(outdated.last())));
    }
    List<String> behind = spend.coverage().sourcesBehind(spend.filter().period());
    if (!behind.isEmpty()) {
      notes.add(
          "Only the time that has every project's jobs is simulated, and less is collected for %s."
              .formatted(Formats.some(behind)));
    }
  }

  private static void addPaymentNotes(Spend spend, CurrentPricing current, List<String> notes) {
    if (current.committed()) {
      notes.add(
          "Every row includes %s a month of commitments, which are billed until they end whatever you change."
              .formatted(
                  spend.session().settings().formats().money(current.commitments().monthlyCost())));
    }
    if (!current.billKnown()) {
      notes.add(
          "A reservation's bill or its commitments are not collected. What you pay now is an estimate, and any commitment would go on being billed beside each of the other rows.");
    }
    if (spend.filter().conditions().size() > 1 && spend.session().summary().hasCapacityBill()) {
      notes.add(
          "What you pay now is these projects' share, without unused slots unless those are spread. The other rows leave out any commitment.");
    }
    if (SlotUse.jobsOfUnknownReservation(spend.session(), spend.filter()) > 0) {
      notes.add(
          "Some jobs came without the column reservation_id. What you pay now assumes that they ran on demand.");
    }
  }

  private static void addJobNotes(ProjectWork work, List<String> notes) {
    if (work.nonQueryShare() > 0) {
      notes.add(
          "Loads and background jobs in reservations are simulated too, but the statements move only queries.");
    }
    if (work.unpricedShare() > 0) {
      notes.add(
          "On demand leaves out jobs with %s of the slot time, which have no bytes billed or no price."
              .formatted(Formats.percent(work.unpricedShare())));
    }
    if (work.untimedShare() > 0) {
      notes.add(
          "Jobs with %s of the on-demand cost lack their slot time or their start, or are held as sums."
              .formatted(Formats.percent(work.untimedShare())));
    }
    if (work.trainingCost() > 0) {
      notes.add("On demand prices model training of an unknown type at its upper bound.");
    }
  }
}
