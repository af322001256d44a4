package dev.querytab.bench;

import dev.querytab.ingest.collect.StandIn;
import dev.querytab.model.facts.CapacityRange;
import dev.querytab.model.facts.Edition;
import dev.querytab.model.facts.InvoiceLine;
import dev.querytab.model.facts.ReservationPeriod;
import dev.querytab.model.time.Period;
import dev.querytab.store.Store;
import dev.querytab.store.billing.InvoiceWriter;
import dev.querytab.store.capacity.CapacityFacts;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The bill of the reservation that a quarter of the estate's projects use, and the invoice. */
final class EstateBills {
  private static final String ADMIN = "firm-admin";
  private static final int BASELINE_SLOTS = 50;
  private static final int MAX_SLOTS = 1000;

  private EstateBills() {}

  static void write(Path data, Estate estate) {
    try (Store store = Store.open(data)) {
      reservation(estate).write(store);
      InvoiceWriter.write(store, invoice(estate), List.of());
    }
  }

  /** The same reservation in the stand-in's view, from the estate's last day until tomorrow. */
  static void addTo(StandIn bigQuery, Estate estate) {
    bigQuery.warehouse.execute(
        """
        INSERT INTO reservations_timeline BY NAME
        SELECT 'US' AS location, '%s' AS project_id, '%s' AS reservation_id, 'ENTERPRISE' AS edition,
          range AS period_start, %d AS slot_capacity, %d AS max_slots, %d AS period_autoscale_slot_seconds
        FROM range(date_trunc('day', TIMESTAMP '%s') - INTERVAL 1 DAY, now()::TIMESTAMP + INTERVAL 1 DAY, INTERVAL 1 MINUTE)"""
            .formatted(
                ADMIN,
                Estate.RESERVATION,
                BASELINE_SLOTS,
                MAX_SLOTS,
                autoscaledPerMinute(estate),
                estate.until()));
  }

  private static long autoscaledPerMinute(Estate estate) {
    return estate.jobs() / 3000;
  }

  private static CapacityFacts reservation(Estate estate) {
    Instant from = estate.from().truncatedTo(ChronoUnit.HOURS);
    Instant until = estate.until().truncatedTo(ChronoUnit.HOURS);
    return new CapacityFacts(
        Stream.iterate(from, until::isAfter, hour -> hour.plus(Duration.ofHours(1)))
            .map(
                hour ->
                    new ReservationPeriod(
                        Estate.RESERVATION,
                        ADMIN,
                        "us",
                        Edition.ENTERPRISE,
                        hour,
                        60,
                        BASELINE_SLOTS,
                        60 * autoscaledPerMinute(estate),
                        MAX_SLOTS))
            .toList(),
        List.of(),
        List.of(),
        Stream.of(CapacityRange.Kind.RESERVATIONS, CapacityRange.Kind.COMMITMENTS)
            .map(kind -> new CapacityRange(kind, ADMIN, "us", from, until))
            .toList());
  }

  private static List<InvoiceLine> invoice(Estate estate) {
    List<InvoiceLine> lines = new ArrayList<>();
    LocalDate last = LocalDate.ofInstant(estate.until(), Period.INVOICE_ZONE).minusDays(1);
    for (LocalDate day : Period.endingOn(last, Estate.DAYS, Period.INVOICE_ZONE).days()) {
      for (int number = 0; number < Estate.PROJECTS; number++) {
        String project = EstateTables.project(number);
        lines.add(line(day, "BigQuery", "Analysis", project));
        lines.add(line(day, "BigQuery", "Active Logical Storage", project));
      }
      String slots = "BigQuery Enterprise Edition for US (multi-region)";
      lines.add(line(day, "BigQuery Reservation API", slots, ADMIN));
    }
    return lines;
  }

  private static InvoiceLine line(LocalDate day, String service, String sku, String project) {
    return new InvoiceLine(
        "account",
        YearMonth.from(day),
        day,
        null,
        service,
        sku,
        null,
        project,
        "us",
        "regular",
        "USD",
        BigDecimal.TEN,
        BigDecimal.TEN,
        Map.of(),
        BigDecimal.ONE,
        null,
        null,
        day.plusDays(1).atStartOfDay(Period.INVOICE_ZONE).toInstant());
  }
}
