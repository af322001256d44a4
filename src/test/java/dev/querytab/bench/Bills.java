package dev.querytab.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.ledger.CapacitySpan;
import dev.querytab.ledger.Edition;
import dev.querytab.ledger.InvoiceLine;
import dev.querytab.ledger.Period;
import dev.querytab.ledger.ReservationPeriod;
import dev.querytab.store.CapacityFacts;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A reservation for a quarter of the workload's projects, and an invoice for all of them. */
final class Bills {
  private static final String RESERVATION = "admin:US.shared";
  private static final int PROJECTS = 40;
  private static final Instant START = Workload.END.minus(Duration.ofDays(Workload.DAYS));

  private Bills() {}

  static ObjectNode reserveSome(ObjectNode job) {
    return Integer.parseInt(job.get("project_id").asText().substring("project-".length())) % 4 == 1
        ? job.put("reservation_id", RESERVATION).put("edition", "ENTERPRISE")
        : job;
  }

  static CapacityFacts reservation(long jobs) {
    return new CapacityFacts(
        Stream.iterate(START, Workload.END::isAfter, hour -> hour.plus(Duration.ofHours(1)))
            .map(
                hour ->
                    new ReservationPeriod(
                        RESERVATION,
                        "admin",
                        "us",
                        Edition.ENTERPRISE,
                        hour,
                        60,
                        50,
                        jobs / 50,
                        1000))
            .toList(),
        List.of(),
        List.of(),
        Stream.of(CapacitySpan.Kind.RESERVATIONS, CapacitySpan.Kind.COMMITMENTS)
            .map(kind -> new CapacitySpan(kind, "admin", "us", START, Workload.END))
            .toList());
  }

  static List<InvoiceLine> invoice() {
    List<InvoiceLine> lines = new ArrayList<>();
    for (LocalDate day :
        Period.endingOn(
                LocalDate.ofInstant(Workload.END, Period.INVOICE_ZONE).minusDays(1),
                Workload.DAYS,
                Period.INVOICE_ZONE)
            .days()) {
      for (int project = 0; project < PROJECTS; project++) {
        lines.add(line(day, "BigQuery", "Analysis", "project-" + project));
      }
      lines.add(line(day, "BigQuery", "Active Logical Storage", "warehouse"));
      lines.add(
          line(
              day,
              "BigQuery Reservation API",
              "BigQuery Enterprise Edition for US (multi-region)",
              "admin"));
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
        Workload.END);
  }
}
