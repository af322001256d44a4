package dev.querytab.evidence;

import dev.querytab.catalog.StreamedDay;
import dev.querytab.price.Pricing;
import dev.querytab.price.Sku;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What streaming into tables costs. */
public final class Streaming {
  /** Each month's first bytes through the Storage Write API are free to a billing account. */
  private static final long FREE_WRITE_BYTES = 2 * Pricing.TIB;

  private static final long LEAST_ROW_BYTES = 1024;

  private final Pricing pricing;
  private final double paidWriteShare;

  /** The free bytes are shared among the tables, by their part of these 30 days' writes. */
  public Streaming(Pricing pricing, List<StreamedDay> month) {
    this.pricing = pricing;
    double written =
        month.stream()
            .filter(day -> day.api() == StreamedDay.Api.STORAGE_WRITE)
            .mapToDouble(StreamedDay::bytes)
            .sum();
    this.paidWriteShare = written <= FREE_WRITE_BYTES ? 0 : 1 - FREE_WRITE_BYTES / written;
  }

  /** A lower bound, since the views give only totals and the minimum is for each row. */
  public long billableBytes(StreamedDay day) {
    return day.api() == StreamedDay.Api.INSERT_ALL
        ? Math.max(day.bytes(), day.rows() * LEAST_ROW_BYTES)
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
}
