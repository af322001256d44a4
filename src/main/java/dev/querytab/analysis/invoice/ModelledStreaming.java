package dev.querytab.analysis.invoice;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import dev.querytab.analysis.storagecost.StreamingCosts;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.catalog.StreamedDay;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.Pricing;
import dev.querytab.pricing.Sku;
import dev.querytab.store.catalog.StreamingRange;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.mapper.Nested;

/** Streamed rows, before the free tier. Their UTC day stands in for the Pacific one. */
final class ModelledStreaming extends ModelledCharges {
  private record Row(String project, @Nested StreamedDay day) {}

  private final Map<String, List<StreamingRange>> ranges;
  private final Set<String> unpricedTables = new HashSet<>();
  private BigDecimal free = BigDecimal.ZERO;

  ModelledStreaming(ReadSession session, YearMonth month) {
    super(session, month);
    this.ranges =
        StreamingRange.all(session.handle()).stream()
            .collect(Collectors.groupingBy(StreamingRange::project));
    ranges.values().stream()
        .flatMap(List::stream)
        .forEach(range -> addPlace(new ChargeLocation(range.project(), range.location())));
    List<Row> rows =
        session
            .query("analysis/invoice/streamed")
            .bind("month", month.atDay(1))
            .mapTo(Row.class)
            .list();
    StreamingCosts paid =
        new StreamingCosts(session.pricing(), rows.stream().map(Row::day).toList());
    for (Row row : rows) {
      StreamedDay day = row.day();
      Pricing pricing = session.pricing().on(day.day());
      long bytes = Math.max(day.bytes(), paid.billableBytes(day));
      Sku sku = StreamingCosts.sku(day);
      BigDecimal cost = pricing.streamed(day.location(), sku, bytes);
      ChargeLocation place = new ChargeLocation(row.project(), day.location());
      add(place, day.day(), new Figure(cost, true, cost == null ? 1 : 0));
      if (cost == null) {
        unpricedTables.add(day.table());
      } else {
        long freeBytes = bytes - paid.billableBytes(day);
        free = free.add(requireNonNull(pricing.streamed(day.location(), sku, freeBytes)));
      }
    }
  }

  @Override
  Optional<ChargeLocation> find(ChargeLocation billed) {
    boolean everywhere =
        ranges.getOrDefault(billed.project(), List.of()).stream()
            .anyMatch(range -> range.location() == null);
    return everywhere && billed.location() != null ? Optional.of(billed) : super.find(billed);
  }

  @Override
  long unpriced() {
    return unpricedTables.size();
  }

  @Override
  boolean isComplete(PlaceDay placeDay) {
    String project = placeDay.place().project();
    List<StreamingRange> collected = ranges.get(project);
    if (project == null || collected == null) {
      return figures().containsKey(placeDay);
    }
    Range<Instant> day = new Period(placeDay.day(), placeDay.day(), ZoneOffset.UTC).range();
    return Stream.of(StreamedDay.Api.values())
        .allMatch(
            api ->
                StreamingRange.covered(collected, project, placeDay.place().location(), api)
                    .encloses(day));
  }

  @Override
  BigDecimal allowance() {
    return free;
  }
}
