package dev.querytab.invoice;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import dev.querytab.catalog.StreamedDay;
import dev.querytab.evidence.Streaming;
import dev.querytab.ledger.Period;
import dev.querytab.price.Pricing;
import dev.querytab.store.CatalogReader;
import dev.querytab.store.StreamingSpan;
import dev.querytab.usage.Reading;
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

/**
 * Streamed rows, before the free tier. The store has them by UTC day, which stands in for the
 * Pacific one.
 */
final class OurStreaming extends OurCharges {
  private final Map<String, List<StreamingSpan>> spans;
  private final Set<String> unpricedTables = new HashSet<>();
  private BigDecimal free = BigDecimal.ZERO;

  OurStreaming(Reading reading, YearMonth month) {
    super(month);
    this.spans =
        StreamingSpan.all(reading.handle()).stream()
            .collect(Collectors.groupingBy(StreamingSpan::project));
    spans.values().stream()
        .flatMap(List::stream)
        .forEach(span -> watch(new Site(span.project(), span.location())));
    List<Map.Entry<String, StreamedDay>> days =
        reading
            .query("invoice/streamed")
            .bind("month", month.atDay(1).toString())
            .map(
                (row, context) ->
                    Map.entry(row.getString("project"), CatalogReader.streamedDay(row)))
            .list();
    Streaming paid =
        new Streaming(reading.pricing(), days.stream().map(Map.Entry::getValue).toList());
    for (Map.Entry<String, StreamedDay> entry : days) {
      StreamedDay day = entry.getValue();
      Pricing pricing = reading.pricing().on(day.day());
      long bytes = Math.max(day.bytes(), paid.billableBytes(day));
      BigDecimal cost = pricing.streamed(day.location(), Streaming.sku(day), bytes);
      add(
          new Site(entry.getKey(), day.location()),
          day.day(),
          new Figure(cost, true, cost == null ? 1 : 0));
      if (cost == null) {
        unpricedTables.add(day.table());
      } else {
        free =
            free.add(
                requireNonNull(
                    pricing.streamed(
                        day.location(), Streaming.sku(day), bytes - paid.billableBytes(day))));
      }
    }
  }

  @Override
  Optional<Site> find(Site billed) {
    boolean everywhere =
        spans.getOrDefault(billed.project(), List.of()).stream()
            .anyMatch(span -> span.location() == null);
    return everywhere && billed.location() != null ? Optional.of(billed) : super.find(billed);
  }

  @Override
  long unpriced() {
    return unpricedTables.size();
  }

  @Override
  boolean complete(Cell cell) {
    String project = cell.site().project();
    List<StreamingSpan> read = spans.get(project);
    if (project == null || read == null) {
      return figures().containsKey(cell);
    }
    Range<Instant> day = new Period(cell.day(), cell.day(), ZoneOffset.UTC).range();
    return Stream.of(StreamedDay.Api.values())
        .allMatch(
            api -> StreamingSpan.covered(read, project, cell.site().location(), api).encloses(day));
  }

  @Override
  BigDecimal allowance() {
    return free;
  }
}
