package dev.querytab.spend;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Period;
import dev.querytab.store.Sql;
import dev.querytab.usage.Coverage;
import dev.querytab.usage.Names;
import dev.querytab.usage.Reading;
import dev.querytab.usage.Totals;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sums the priced jobs of a filter. */
public final class Spend {
  public static final int ALL_ROWS = Integer.MAX_VALUE - 1;

  private record Group(@Nullable Object key, Totals totals) {}

  private final Reading reading;
  private final Filter filter;
  private final Supplier<Totals> total = Suppliers.memoize(this::sumAll);
  private final Supplier<List<DaySpend>> days = Suppliers.memoize(this::sumDays);

  public Spend(Reading reading, Filter filter) {
    this.reading = reading;
    this.filter = filter;
  }

  public Reading reading() {
    return reading;
  }

  public Filter filter() {
    return filter;
  }

  public Totals total() {
    return total.get();
  }

  /** Every day of the period, collected or not. */
  public List<DaySpend> days() {
    return days.get();
  }

  /** Days come in order, without those that are not collected. */
  public Breakdown by(Dimension dimension, int limit) {
    if (dimension.kind() == Dimension.Kind.DAY) {
      List<Breakdown.Line> lines =
          days().stream()
              .filter(day -> day.extent() != Coverage.Extent.MISSING)
              .map(
                  day ->
                      new Breakdown.Line(day.day().toString(), day.day().toString(), day.totals()))
              .toList();
      return new Breakdown(dimension, total(), lines, false);
    }
    List<Group> groups = groups(dimension, limit + 1);
    return new Breakdown(
        dimension,
        total(),
        named(dimension, groups.subList(0, Math.min(limit, groups.size()))),
        groups.size() > limit);
  }

  private List<Breakdown.Line> named(Dimension dimension, List<Group> groups) {
    Names names = new Names(reading);
    List<@Nullable String> keys = new ArrayList<>();
    groups.forEach(group -> keys.add(names.key(dimension, group.key())));
    List<Breakdown.Line> lines = new ArrayList<>();
    for (int index = 0; index < groups.size(); index++) {
      String key = keys.get(index);
      boolean labelsUnknown =
          key == null
              && dimension.kind() == Dimension.Kind.LABEL
              && Caveats.jobsWithUnknownLabels(reading, filter) > 0;
      lines.add(
          new Breakdown.Line(
              key,
              labelsUnknown ? "(unlabelled, or labels not exported)" : names.of(dimension, key),
              groups.get(index).totals()));
    }
    return lines;
  }

  private Totals sumAll() {
    List<Group> all = groups(null, 1);
    if (!all.isEmpty()) {
      return all.get(0).totals();
    }
    return days().stream().allMatch(day -> day.extent() == Coverage.Extent.MISSING)
        ? Totals.UNKNOWN
        : Totals.ZERO;
  }

  private List<DaySpend> sumDays() {
    Period period = filter.period();
    Map<LocalDate, Totals> byDay = new HashMap<>();
    for (Group group : groups(Dimension.Kind.DAY.dimension(), ALL_ROWS)) {
      byDay.merge(
          period.dayOf(Sql.instant((Long) requireNonNull(group.key()))),
          group.totals(),
          Totals::plus);
    }
    Set<LocalDate> withJobs =
        filter.conditions().isEmpty() ? byDay.keySet() : reading.daysWithJobs(period);
    Coverage coverage = Coverage.of(reading, filter);
    return period.days().stream()
        .filter(day -> filter.allows(Dimension.Kind.DAY, day.toString()))
        .map(
            day -> {
              Coverage.Extent extent =
                  byDay.containsKey(day)
                      ? coverage.extentWithJobs(period.day(day))
                      : coverage.extent(period.day(day), withJobs.contains(day));
              return new DaySpend(
                  day,
                  extent,
                  byDay.getOrDefault(
                      day, extent == Coverage.Extent.MISSING ? Totals.UNKNOWN : Totals.ZERO));
            })
        .toList();
  }

  private List<Group> groups(@Nullable Dimension dimension, int limit) {
    return reading
        .query("usage/totals", filter, dimension)
        .bind("rows", limit)
        .map((row, context) -> new Group(row.getObject("key"), Totals.read(reading, row)))
        .list();
  }
}
