package dev.querytab.analysis.invoice;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import dev.querytab.analysis.storagecost.StreamingCosts;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.catalog.StreamedDay;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.Pricing;
import dev.querytab.store.catalog.CatalogReader;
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

/**
 * Streamed rows, before the free tier. The store has them by UTC day, which stands in for the
 * Pacific one.
 */
final class ModelledStreaming extends ModelledCharges {
  private final Map<String, List<StreamingRange>> spans;
  private final Set<String> unpricedTables = new HashSet<>();
  private BigDecimal free = BigDecimal.ZERO;

  ModelledStreaming(ReadSession session, YearMonth month) {
    super(month);
    this.spans =
        StreamingRange.all(session.handle()).stream()
            .collect(Collectors.groupingBy(StreamingRange::project));
    spans.values().stream()
        .flatMap(List::stream)
        .forEach(span -> watch(new ChargeSite(span.project(), span.location())));
    List<Map.Entry<String, StreamedDay>> days =
        session
            .query("analysis/invoice/streamed")
            .bind("month", month.atDay(1).toString())
            .map(
                (row, context) ->
                    Map.entry(row.getString("project"), CatalogReader.streamedDay(row)))
            .list();
    StreamingCosts paid =
        new StreamingCosts(session.pricing(), days.stream().map(Map.Entry::getValue).toList());
    for (Map.Entry<String, StreamedDay> entry : days) {
      StreamedDay day = entry.getValue();
      Pricing pricing = session.pricing().on(day.day());
      long bytes = Math.max(day.bytes(), paid.billableBytes(day));
      BigDecimal cost = pricing.streamed(day.location(), StreamingCosts.sku(day), bytes);
      add(
          new ChargeSite(entry.getKey(), day.location()),
          day.day(),
          new Figure(cost, true, cost == null ? 1 : 0));
      if (cost == null) {
        unpricedTables.add(day.table());
      } else {
        free =
            free.add(
                requireNonNull(
                    pricing.streamed(
                        day.location(), StreamingCosts.sku(day), bytes - paid.billableBytes(day))));
      }
    }
  }

  @Override
  Optional<ChargeSite> find(ChargeSite billed) {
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
    List<StreamingRange> read = spans.get(project);
    if (project == null || read == null) {
      return figures().containsKey(cell);
    }
    Range<Instant> day = new Period(cell.day(), cell.day(), ZoneOffset.UTC).range();
    return Stream.of(StreamedDay.Api.values())
        .allMatch(
            api ->
                StreamingRange.covered(read, project, cell.site().location(), api).encloses(day));
  }

  @Override
  BigDecimal allowance() {
    return free;
  }
}
