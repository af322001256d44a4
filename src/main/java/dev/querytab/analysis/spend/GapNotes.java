package dev.querytab.analysis.spend;

import dev.querytab.analysis.usage.Coverage.Extent;
import dev.querytab.analysis.usage.CoveredTime;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/** The notes on the days, projects and reservation bills that a spend figure lacks. */
final class GapNotes {
  private GapNotes() {}

  static List<Caveat> major(Spend spend) {
    List<Caveat> notes = new ArrayList<>();
    long missing = spend.days().size() - spend.daysWithData();
    if (missing > 0) {
      String lacking =
          "No data for %s of %s"
              .formatted(Formats.count(missing), Formats.count(spend.days().size(), "day"));
      notes.add(
          new Caveat(lacking + "; their cost is unknown, and not in the total.", lacking + "."));
    }
    List<LocalDate> billOnly = spend.datesWithData(day -> !spend.hasJobData(day));
    if (!billOnly.isEmpty()) {
      String lacking = "No jobs are collected for " + Formats.count(billOnly.size(), "day") + ".";
      notes.add(
          new Caveat(
              lacking
                  + " Their capacity bill shows as unused slots, and their on-demand cost is unknown.",
              lacking));
    }
    List<LocalDate> unbilled = unbilledDays(spend);
    if (!unbilled.isEmpty() && !isOnlyNewest(unbilled, spend)) {
      notes.add(
          new Caveat(
                  withoutBill(unbilled), "Excludes some unused slots on " + named(unbilled) + ".")
              .ifMaterial(new CoveredTime(spend.withoutBill()).days(), spend.days().size()));
    }
    List<String> behind = spend.coverage().sourcesBehind(spend.filter().period());
    if (!behind.isEmpty()) {
      notes.add(
          Caveat.always(
              "Less of this period is collected for "
                  + Formats.some(behind)
                  + " than for the rest."));
    }
    return notes;
  }

  /** Notes to put last, since today is always partial, and its bill trails its jobs. */
  static List<Caveat> minor(Spend spend) {
    List<Caveat> notes = new ArrayList<>();
    List<LocalDate> unbilled = unbilledDays(spend);
    if (isOnlyNewest(unbilled, spend)) {
      notes.add(new Caveat(withoutBill(unbilled), null));
    }
    List<LocalDate> partial = spend.datesWithData(day -> day.extent() == Extent.PARTIAL);
    if (!partial.isEmpty()) {
      LocalDate today = spend.filter().period().dayOf(spend.session().now());
      String subject = partial.equals(List.of(today)) ? "Today" : named(partial);
      // A sparse export does not show how much of a day it lacks.
      double lacking =
          spend.coverage().sparse()
              ? partial.size()
              : (double) spend.daysWithData() - spend.covered().days();
      notes.add(
          new Caveat(
                  "Collected only in part: " + named(partial) + ".",
                  subject + (partial.size() == 1 ? " is" : " are") + " incomplete.")
              .ifMaterial(lacking, (double) spend.daysWithData()));
    }
    return notes;
  }

  private static String withoutBill(List<LocalDate> days) {
    return "A reservation's bill is not collected for all of %s, so the total lacks the unused slots of the hours without it."
        .formatted(named(days));
  }

  private static boolean isOnlyNewest(List<LocalDate> days, Spend spend) {
    return days.equals(List.of(spend.filter().period().dayOf(spend.session().summary().newest())));
  }

  private static List<LocalDate> unbilledDays(Spend spend) {
    Period period = spend.filter().period();
    return spend.datesWithData(
        day -> spend.withoutBill().intersects(period.day(day.day()).range()));
  }

  private static String named(List<LocalDate> days) {
    return days.size() == 1 ? Formats.day(days.get(0)) : Formats.count(days.size(), "day");
  }
}
