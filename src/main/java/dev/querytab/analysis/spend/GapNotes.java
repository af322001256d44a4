package dev.querytab.analysis.spend;

import dev.querytab.analysis.usage.Coverage.Extent;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/** The notes on the days, projects and reservation bills that a spend figure lacks. */
final class GapNotes {
  private GapNotes() {}

  static List<String> major(Spend spend) {
    List<String> notes = new ArrayList<>();
    long missing = spend.days().size() - spend.daysWithData();
    if (missing > 0) {
      notes.add(
          "No data for %s of %s; their cost is unknown, and not in the total."
              .formatted(Formats.count(missing), Formats.count(spend.days().size(), "day")));
    }
    List<LocalDate> billOnly = spend.datesWithData(day -> !spend.hasJobData(day));
    if (!billOnly.isEmpty()) {
      notes.add(
          "No jobs are collected for %s. Their capacity bill shows as idle, and their on-demand cost is unknown."
              .formatted(Formats.count(billOnly.size(), "day")));
    }
    List<LocalDate> unbilled = unbilledDays(spend);
    if (!unbilled.isEmpty() && !isOnlyNewest(unbilled, spend)) {
      notes.add(withoutBill(unbilled));
    }
    List<String> behind = spend.coverage().sourcesBehind(spend.filter().period());
    if (!behind.isEmpty()) {
      notes.add(
          "Less of this period is collected for " + Formats.some(behind) + " than for the rest.");
    }
    return notes;
  }

  /** Notes to put last, since today is always partial, and its bill trails its jobs. */
  static List<String> minor(Spend spend) {
    List<String> notes = new ArrayList<>();
    List<LocalDate> unbilled = unbilledDays(spend);
    if (isOnlyNewest(unbilled, spend)) {
      notes.add(withoutBill(unbilled));
    }
    List<LocalDate> partial = spend.datesWithData(day -> day.extent() == Extent.PARTIAL);
    if (!partial.isEmpty()) {
      notes.add("Collected only in part: " + named(partial) + ".");
    }
    return notes;
  }

  private static String withoutBill(List<LocalDate> days) {
    return "A reservation's bill is not collected for all of %s, so the total lacks the idle slots of the hours without it."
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
