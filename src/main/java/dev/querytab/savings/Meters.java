package dev.querytab.savings;

import com.google.common.base.Suppliers;
import dev.querytab.catalog.Catalog;
import dev.querytab.evidence.Pace;
import dev.querytab.evidence.Streaming;
import dev.querytab.ledger.BillingModel;
import dev.querytab.ledger.Period;
import dev.querytab.rules.Meter;
import dev.querytab.storage.StorageAnalysis;
import dev.querytab.store.Sql;
import dev.querytab.usage.Reading;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads any meter over one period. */
final class Meters {
  private static final int DAYS_TO_JUDGE = 3;

  private final Reading reading;
  private final Catalog catalog;
  private final Period period;
  private final Supplier<ComputeMeter> compute;

  Meters(Reading reading, Catalog catalog, Period period) {
    this.reading = reading;
    this.catalog = catalog;
    this.period = period;
    this.compute = Suppliers.memoize(() -> new ComputeMeter(reading, period));
  }

  /** Given the day of a fix, it takes in the work that began then. */
  DailyCosts read(Meter meter, @Nullable LocalDate fixedOn) {
    return switch (meter.kind()) {
      case COMPUTE ->
          fixedOn == null
              ? compute.get().of(meter.keys())
              : compute.get().withSuccessors(meter.keys(), fixedOn);
      case LOCATION -> compute.get().in(meter.keys());
      case STORAGE, STORAGE_MODEL, TIME_TRAVEL -> storage(meter.keys());
      case STREAMING -> streaming(meter.keys());
    };
  }

  private DailyCosts storage(Set<String> keys) {
    Sql.runScript(reading.handle(), "storage/views");
    return sumByDay(
        reading
            .query("savings/storage-by-day")
            .bind("firstDay", period.from().toString())
            .bind("keys", String.join("\n", keys))
            .map(
                (row, context) ->
                    Map.entry(
                        LocalDate.parse(row.getString("day")),
                        Optional.ofNullable(monthly(row))
                            .map(
                                cost ->
                                    cost.divide(
                                        BigDecimal.valueOf(Pace.MONTH), MathContext.DECIMAL128))))
            .list());
  }

  private @Nullable BigDecimal monthly(ResultSet row) throws SQLException {
    String model = row.getString("billing_model");
    if (!row.getBoolean("any_tables")) {
      return BigDecimal.ZERO;
    }
    return model == null
        ? null
        : reading
            .pricing()
            .monthly(
                BillingModel.valueOf(model),
                row.getString("location"),
                StorageAnalysis.bytes(row, ""));
  }

  /**
   * A table with no rows streamed has no row here, so a day counts only if its project is being
   * watched.
   */
  private DailyCosts streaming(Set<String> tables) {
    Streaming prices =
        new Streaming(
            reading.pricing(),
            catalog.streamed().stream()
                .filter(day -> day.day().isAfter(period.to().minusDays(Pace.MONTH)))
                .toList());
    List<Map.Entry<LocalDate, Optional<BigDecimal>>> costs = new ArrayList<>();
    if (tables.stream()
        .allMatch(
            table ->
                catalog.streamingKnown().stream()
                    .anyMatch(project -> table.startsWith(project + ".")))) {
      period
          .from()
          .datesUntil(period.to().minusDays(1))
          .forEach(day -> costs.add(Map.entry(day, Optional.of(BigDecimal.ZERO))));
    }
    catalog.streamed().stream()
        .filter(day -> tables.contains(day.table()) && day.day().isBefore(period.to().minusDays(1)))
        .forEach(day -> costs.add(Map.entry(day.day(), Optional.ofNullable(prices.cost(day)))));
    return sumByDay(costs);
  }

  /** A day with an unknown part is left out. */
  private static DailyCosts sumByDay(List<Map.Entry<LocalDate, Optional<BigDecimal>>> costs) {
    NavigableMap<LocalDate, BigDecimal> byDay = new TreeMap<>();
    costs.forEach(
        cost ->
            cost.getValue()
                .ifPresent(amount -> byDay.merge(cost.getKey(), amount, BigDecimal::add)));
    costs.stream()
        .filter(cost -> cost.getValue().isEmpty())
        .forEach(cost -> byDay.remove(cost.getKey()));
    return new DailyCosts(byDay, DAYS_TO_JUDGE);
  }
}
