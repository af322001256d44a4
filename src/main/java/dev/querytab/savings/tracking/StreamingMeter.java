package dev.querytab.savings.tracking;

import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.storagecost.StreamingCosts;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.catalog.StreamedDay;
import dev.querytab.model.time.Period;
import dev.querytab.store.catalog.CatalogReader;
import dev.querytab.store.catalog.StreamingRange;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Measures fixes to streaming: what it costs to stream into some tables, by UTC day. */
final class StreamingMeter implements SpendMeter {
  private final ReadSession session;
  private final Period period;
  private final StreamingCosts prices;
  private final List<StreamingRange> collected;

  StreamingMeter(ReadSession session, Period period) {
    this.session = session;
    this.period = new Period(period.from(), period.to(), ZoneOffset.UTC);
    this.prices =
        new StreamingCosts(
            session.pricing(),
            session
                .handle()
                .select(
                    "SELECT CAST(coalesce(sum(bytes), 0) AS DOUBLE) FROM streamed_days WHERE api = 'STORAGE_WRITE' AND day > ?",
                    period.to().minusDays(RunRate.MONTH))
                .mapTo(double.class)
                .one());
    this.collected = StreamingRange.all(session.handle());
  }

  @Override
  public @Nullable LocalDate changeDay(Set<String> keys, LocalDate earliest, LocalDate latest) {
    return costs(keys).firstDayOfFall(earliest, latest);
  }

  @Override
  public FixOutcome measure(AllocatedSpend spend) {
    return new WeeklyComparison(costs(spend.keys()), spend.window()).againstSameWeekdays();
  }

  /** A day without rows costs nothing only if both streaming APIs were collected for all of it. */
  private DailyCosts costs(Set<String> tables) {
    List<StreamedDay> streamed =
        new CatalogReader(session.handle()).streamed(tables, period.from());
    RangeSet<Instant> unread = TreeRangeSet.create();
    for (StreamedDay day : streamed) {
      String dataset = day.table().substring(0, day.table().lastIndexOf('.'));
      String project = dataset.substring(0, dataset.lastIndexOf('.'));
      for (StreamedDay.Api api : StreamedDay.Api.values()) {
        unread.addAll(StreamingRange.covered(collected, project, day.location(), api).complement());
      }
    }
    Set<LocalDate> withRows = streamed.stream().map(StreamedDay::day).collect(Collectors.toSet());
    NavigableMap<LocalDate, BigDecimal> byDay =
        DailyCosts.summing(streamed, StreamedDay::day, prices::cost).byDay();
    period
        .from()
        .datesUntil(period.to().plusDays(1))
        .filter(day -> !withRows.isEmpty() && !withRows.contains(day))
        .forEach(day -> byDay.put(day, BigDecimal.ZERO));
    return new DailyCosts(byDay).where(day -> !unread.intersects(period.day(day).range()));
  }
}
