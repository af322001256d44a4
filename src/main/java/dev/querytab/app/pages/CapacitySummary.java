package dev.querytab.app.pages;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import dev.querytab.analysis.capacity.SlotUse;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.CoveredTime;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.format.Formats;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;

/** The Capacity page's headline and figures, which claim no more than is collected. */
final class CapacitySummary {
  private final PageRequest request;
  private final Spend spend;
  private final SlotUse.Use all;

  /** Slot use in the hours whose jobs are collected. In other hours, slots only seem idle. */
  private final SlotUse.Use withJobs;

  private final Usage reserved;
  private final long hoursWithoutBill;

  CapacitySummary(PageRequest request, NavigableMap<Instant, SlotUse.Use> hours) {
    this.request = request;
    this.spend = request.spend();
    this.all = hours.values().stream().reduce(SlotUse.Use.NONE, SlotUse.Use::plus);
    CoveredTime seen = spend.coveredByJobs();
    this.withJobs =
        hours.entrySet().stream()
            .filter(hour -> seen.times().contains(hour.getKey()) || hour.getValue().used() > 0)
            .map(Map.Entry::getValue)
            .reduce(SlotUse.Use.NONE, SlotUse.Use::plus);
    this.reserved = spend.usage().whereBilling(CapacitySummary::inReservation);
    RangeSet<Instant> past =
        spend.withoutBill().subRangeSet(Range.lessThan(request.session().now()));
    this.hoursWithoutBill = Duration.ofSeconds(new CoveredTime(past).seconds()).toHours();
  }

  private static boolean inReservation(BillingClass billing) {
    String reservation = billing.facts().reservation();
    return billing.reserved() || (reservation != null && !reservation.equals("default-pipeline"));
  }

  boolean isBilled() {
    return all.billed() > 0;
  }

  private String bill() {
    boolean estimated = hoursWithoutBill > 0 || reserved.total().estimated();
    return request
        .formats()
        .money(request.session().pricing().moneyOfCharge(all.cost()), estimated);
  }

  String headline() {
    if (isBilled()) {
      return "Slots cost "
          + bill()
          + (withJobs.utilisation() == null
              ? "; how many of them jobs used is unknown."
              : ", and jobs used " + Formats.percent(withJobs.utilisation()) + " of them.")
          + (hoursWithoutBill == 0
              ? ""
              : " The bill is not collected for "
                  + Formats.count(hoursWithoutBill, "hour")
                  + " of the period.");
    }
    if (!reserved.byKind().isEmpty()) {
      return "What your reservations were billed is unknown.";
    }
    if (spend.days().stream().noneMatch(spend::hasJobData)) {
      return "Whether a reservation was in use is unknown: no jobs are collected for this period.";
    }
    long unknown = SlotUse.jobsOfUnknownReservation(request.session(), request.filter());
    if (unknown > 0) {
      return "Whether a reservation was in use is unknown: "
          + Formats.count(unknown, "job")
          + " came without the column reservation_id.";
    }
    if (spend.total().jobs() == 0) {
      return "No job ran in the part of this period that is collected.";
    }
    return spend.isComplete() && !spend.coverage().onlyOwnJobs(request.period())
        ? "No reservation is in use: every job ran on demand."
        : "Every job that is collected ran on demand.";
  }

  List<Page.Stat> stats() {
    boolean reservedWork = !reserved.byKind().isEmpty();
    String none = reservedWork ? "its bill is not collected" : "no reservation is known";
    String absent = reservedWork ? Formats.UNKNOWN : "-";
    boolean hasJobData = spend.days().stream().anyMatch(spend::hasJobData);
    boolean anySlotTime = all.used() > 0 || (hasJobData && spend.total().slotMs() != null);
    return List.of(
        new Page.Stat(
            "Capacity bill",
            isBilled() ? bill() : absent,
            isBilled() ? "for " + slotHours(all.billed()) + " slot hours" : none),
        new Page.Stat(
            "Utilisation",
            isBilled() ? Formats.percent(withJobs.utilisation()) : "-",
            isBilled() ? idle() : none),
        new Page.Stat(
            "Slot hours used",
            anySlotTime ? slotHours(all.used()) : Formats.UNKNOWN,
            anySlotTime
                ? slotHours(all.reserved()) + " of them in known reservations"
                : "no slot time is collected"),
        new Page.Stat(
            "Queued",
            all.started() == 0
                ? Formats.UNKNOWN
                : Formats.percent((double) all.queued() / all.started()),
            all.queued() == 0
                ? "of jobs waited 5 s or more to start"
                : "of jobs, for a mean of "
                    + Formats.seconds(all.queuedMs() / 1000.0 / all.queued())));
  }

  /** Tenths matter only in a small number. */
  static String slotHours(double hours) {
    return hours < 100 ? Formats.decimal(hours) : Formats.count(Math.round(hours));
  }

  private String idle() {
    return withJobs.billed() == 0
        ? "no jobs are collected for that time"
        : request.formats().money(request.session().pricing().moneyOfCharge(withJobs.unusedCost()))
            + " of unused slots"
            + (withJobs.billed() < all.billed() ? " in the hours whose jobs are collected" : "");
  }
}
