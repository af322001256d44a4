package dev.querytab.app.demo;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.invoice.ModelledCharges;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.config.Settings;
import dev.querytab.model.facts.ChargeKind;
import dev.querytab.model.facts.InvoiceLine;
import dev.querytab.model.time.Months;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.BillingTerms;
import dev.querytab.pricing.Pricing;
import dev.querytab.store.Store;
import dev.querytab.store.billing.InvoiceWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A fictional invoice for this month and the last. It is made from what the demo has already
 * stored, with a few differences planted, so it proves nothing.
 */
final class CompanyInvoice {
  private static final String ACCOUNT = "000000-DE4000-000000";
  private static final String EDITION_SKU = "BigQuery Enterprise Edition for US (multi-region)";
  private static final BigDecimal DISCOUNT = new BigDecimal("0.04");
  private static final BigDecimal UNEXPLAINED = new BigDecimal("1.004");
  private static final BigDecimal TAX_USD = new BigDecimal("1840.25");

  private final BillingTerms terms;
  private final Instant exportedAt;
  private final List<InvoiceLine> lines = new ArrayList<>();

  private CompanyInvoice(BillingTerms terms, Instant exportedAt) {
    this.terms = terms;
    this.exportedAt = exportedAt;
  }

  static void write(Store store, Settings settings, Instant now) {
    // At list prices in dollars, whatever the user's terms are.
    Settings list =
        settings.withPricing(new Pricing(settings.pricing().prices(), BillingTerms.LIST));
    CompanyInvoice invoice = new CompanyInvoice(settings.pricing().terms(), now);
    YearMonth month = YearMonth.from(now.atZone(Period.INVOICE_ZONE));
    InvoiceWriter.write(
        store,
        CostData.of(store, list, Clock.fixed(now, ZoneOffset.UTC))
            .read(
                session -> {
                  invoice.bill(session, month.minusMonths(1));
                  invoice.bill(session, month);
                  return invoice.lines;
                }),
        List.of());
  }

  private void bill(ReadSession session, YearMonth month) {
    LocalDate today = LocalDate.ofInstant(exportedAt, Period.INVOICE_ZONE);
    BigDecimal perTib = requireNonNull(session.pricing().onDemand(Demo.LOCATION, Pricing.TIB));
    BigDecimal free = perTib;
    for (Map.Entry<ChargeKind, ModelledCharges> kind :
        ModelledCharges.of(session, month).entrySet()) {
      List<ModelledCharges.PlaceDay> cells =
          kind.getValue().figures().keySet().stream()
              .filter(cell -> cell.day().isBefore(today))
              .sorted(
                  Comparator.comparing(ModelledCharges.PlaceDay::day)
                      .thenComparing(cell -> cell.place().name()))
              .toList();
      for (ModelledCharges.PlaceDay cell : cells) {
        BigDecimal cost =
            requireNonNullElse(
                requireNonNull(kind.getValue().figures().get(cell)).cost(), BigDecimal.ZERO);
        LocalDate day = cell.day();
        String project = cell.place().project();
        switch (kind.getKey()) {
          case ANALYSIS -> {
            BigDecimal used = cost.multiply(UNEXPLAINED);
            BigDecimal waived = used.min(free);
            free = free.subtract(waived);
            BigDecimal bytes =
                perTib.signum() == 0
                    ? null
                    : used.multiply(BigDecimal.valueOf(Pricing.TIB))
                        .divide(perTib, 0, RoundingMode.HALF_UP);
            add(day, "BigQuery", "Analysis", project, used.subtract(waived), bytes);
          }
          case CAPACITY -> add(day, "BigQuery Reservation API", EDITION_SKU, null, cost, null);
          case STORAGE -> add(day, "BigQuery", "Active Logical Storage", project, cost, null);
          case STREAMING, OTHER -> add(day, "BigQuery", "Streaming Insert", project, cost, null);
        }
      }
    }
    for (LocalDate day : Months.period(month, Period.INVOICE_ZONE).days()) {
      if (day.isBefore(today)) {
        add(day, "BigQuery", "Analysis", "acme-sandbox", new BigDecimal("21.35"), null);
        add(day, "BigQuery BI Engine", "BI Engine", "acme-looker", new BigDecimal("19.968"), null);
      }
    }
    if (month.atEndOfMonth().isBefore(today)) {
      add(
          month.atDay(15),
          "BigQuery",
          "Analysis",
          "acme-dwh",
          "regular",
          BigDecimal.ZERO,
          BigDecimal.ZERO,
          Map.of("PROMOTION", BigDecimal.valueOf(-500).multiply(terms.perUsd())),
          BigDecimal.ZERO);
      add(month.atEndOfMonth(), "BigQuery", "Tax", null, "tax", TAX_USD, null, Map.of(), null);
    }
  }

  private void add(
      LocalDate day,
      String service,
      String sku,
      @Nullable String project,
      BigDecimal listUsd,
      @Nullable BigDecimal bytes) {
    BigDecimal paid = listUsd.subtract(listUsd.multiply(DISCOUNT));
    add(day, service, sku, project, "regular", paid, listUsd, Map.of(), bytes);
  }

  private void add(
      LocalDate day,
      String service,
      String sku,
      @Nullable String project,
      String costType,
      BigDecimal usd,
      @Nullable BigDecimal listUsd,
      Map<String, BigDecimal> credits,
      @Nullable BigDecimal bytes) {
    lines.add(
        new InvoiceLine(
            ACCOUNT,
            YearMonth.from(day),
            day,
            null,
            service,
            sku,
            null,
            project,
            Demo.LOCATION,
            costType,
            terms.currency(),
            usd.multiply(terms.perUsd()),
            listUsd == null ? null : listUsd.multiply(terms.perUsd()),
            credits,
            terms.perUsd(),
            bytes,
            bytes == null ? null : "bytes",
            exportedAt));
  }
}
