package dev.querytab.analysis.storagecost;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import dev.querytab.analysis.recurring.RunHistory;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.usage.CoveredTime;
import dev.querytab.model.catalog.StreamedDay;
import dev.querytab.pricing.Pricing;
import dev.querytab.pricing.Sku;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What streaming into tables costs. */
public final class StreamingCosts {
  /** Each month's first bytes through the Storage Write API are free to a billing account. */
  private static final long FREE_WRITE_BYTES = 2 * Pricing.TIB;

  private static final long MIN_ROW_BYTES = 1024;

  private final Pricing pricing;
  private final double paidWriteShare;

  public StreamingCosts(Pricing pricing, List<StreamedDay> month) {
    this(
        pricing,
        month.stream()
            .filter(day -> day.api() == StreamedDay.Api.STORAGE_WRITE)
            .mapToDouble(StreamedDay::bytes)
            .sum());
  }

  /** The free bytes are shared among the tables, by their part of all a month's written bytes. */
  public StreamingCosts(Pricing pricing, double written) {
    this.pricing = pricing;
    this.paidWriteShare = written <= FREE_WRITE_BYTES ? 0 : 1 - FREE_WRITE_BYTES / written;
  }

  /** A lower bound, since the views give only totals and the minimum is for each row. */
  public long billableBytes(StreamedDay day) {
    return day.api() == StreamedDay.Api.INSERT_ALL
        ? chargeableBytes(day)
        : (long) (day.bytes() * paidWriteShare);
  }

  /** Null if the location has no price. */
  public @Nullable BigDecimal cost(StreamedDay day) {
    return pricing.streamed(day.location(), sku(day), billableBytes(day));
  }

  public static Sku sku(StreamedDay day) {
    return day.api() == StreamedDay.Api.INSERT_ALL
        ? Sku.STREAMING_PER_200_MIB
        : Sku.STORAGE_WRITE_PER_GIB;
  }

  /**
   * What is streamed into each table in a month, by each API, at its usual rate. A table whose
   * stream has stopped, or has run on too few days, is left out.
   *
   * @param month some tables' rows for the whole UTC days that are collected, of the last 30
   * @param first the first of those days on which any table was streamed into
   * @return for each table, a month's totals by API, dated the last day
   */
  public static Map<String, List<StreamedDay>> usualMonth(
      List<StreamedDay> month, LocalDate first, LocalDate last) {
    Instant end = start(last.plusDays(1));
    CoveredTime covered =
        new CoveredTime(ImmutableRangeSet.of(Range.closedOpen(start(first), end)));
    Map<String, List<StreamedDay>> usual = new TreeMap<>();
    for (List<StreamedDay> days :
        month.stream()
            .sorted(Comparator.comparing(StreamedDay::day))
            .collect(Collectors.groupingBy(day -> List.of(day.table(), day.api())))
            .values()) {
      RunHistory history = new RunHistory(end, ZoneOffset.UTC);
      days.forEach(day -> history.add(start(day.day()), (double) chargeableBytes(day)));
      RunRate runRate = history.runRate(covered);
      if (runRate != null && runRate.recurring()) {
        List<StreamedDay> counted =
            days.stream()
                .filter(day -> (RunRate.dayBit(start(day.day()), end) & runRate.countedDays()) != 0)
                .toList();
        double scale = RunRate.MONTH / runRate.days();
        StreamedDay one = days.get(0);
        long rows = Math.round(scale * counted.stream().mapToLong(StreamedDay::rows).sum());
        long bytes =
            Math.round(scale * counted.stream().mapToLong(StreamingCosts::chargeableBytes).sum());
        usual
            .computeIfAbsent(one.table(), table -> new ArrayList<>())
            .add(new StreamedDay(one.table(), one.location(), last, one.api(), rows, bytes));
      }
    }
    return usual;
  }

  private static long chargeableBytes(StreamedDay day) {
    return day.api() == StreamedDay.Api.INSERT_ALL
        ? Math.max(day.bytes(), day.rows() * MIN_ROW_BYTES)
        : day.bytes();
  }

  private static Instant start(LocalDate day) {
    return day.atStartOfDay(ZoneOffset.UTC).toInstant();
  }
}
