package dev.querytab.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.model.facts.CapacityRange;
import dev.querytab.model.facts.Edition;
import dev.querytab.model.facts.InvoiceLine;
import dev.querytab.model.facts.ReservationPeriod;
import dev.querytab.model.time.Period;
import dev.querytab.store.capacity.CapacityFacts;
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
final class BenchmarkBills {
  private static final String RESERVATION = "admin:US.shared";
  private static final int PROJECTS = 40;
  private static final Instant START = BenchmarkJobs.END.minus(Duration.ofDays(BenchmarkJobs.DAYS));

  private BenchmarkBills() {}

  static ObjectNode reserveSome(ObjectNode job) {
    return Integer.parseInt(job.get("project_id").asText().substring("project-".length())) % 4 == 1
        ? job.put("reservation_id", RESERVATION).put("edition", "ENTERPRISE")
        : job;
  }

  static CapacityFacts reservation(long jobs) {
    return new CapacityFacts(
        Stream.iterate(START, BenchmarkJobs.END::isAfter, hour -> hour.plus(Duration.ofHours(1)))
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
        Stream.of(CapacityRange.Kind.RESERVATIONS, CapacityRange.Kind.COMMITMENTS)
            .map(kind -> new CapacityRange(kind, "admin", "us", START, BenchmarkJobs.END))
            .toList());
  }

  static List<InvoiceLine> invoice() {
    List<InvoiceLine> lines = new ArrayList<>();
    for (LocalDate day :
        Period.endingOn(
                LocalDate.ofInstant(BenchmarkJobs.END, Period.INVOICE_ZONE).minusDays(1),
                BenchmarkJobs.DAYS,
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
        BenchmarkJobs.END);
  }
}
