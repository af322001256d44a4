package dev.querytab.model.facts;

import dev.querytab.model.time.Period;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row of the Cloud Billing export, or a sum of rows that differ only in their amounts. Amounts
 * are in the line's currency.
 *
 * @param account billing_account_id
 * @param invoiceMonth invoice.month, which for late usage and corrections is not the day's month
 * @param day of usage_start_time, in {@link Period#INVOICE_ZONE}
 * @param hour usage_start_time; null for a sum of the whole day
 * @param service service.description
 * @param sku sku.description
 * @param feature the label goog-bq-feature-type, on slots that no reservation holds
 * @param project project.id; null for a charge to the account as a whole
 * @param location location.location, as {@link Location#find} spells it; null for "global" or none
 * @param costType regular, tax, adjustment or rounding_error, in any case
 * @param cost before credits
 * @param costAtList null unless every row had one
 * @param credits negative amounts, by credits.type; under "" for those without a type
 * @param perUsd currency_conversion_rate
 * @param usageAmount usage.amount, not the amount in pricing units
 * @param usageUnit usage.unit, such as bytes or byte-seconds
 * @param exportedAt the latest export_time
 */
public record InvoiceLine(
    @Nullable String account,
    YearMonth invoiceMonth,
    LocalDate day,
    @Nullable Instant hour,
    String service,
    String sku,
    @Nullable String feature,
    @Nullable String project,
    @Nullable String location,
    String costType,
    String currency,
    BigDecimal cost,
    @Nullable BigDecimal costAtList,
    Map<String, BigDecimal> credits,
    @Nullable BigDecimal perUsd,
    @Nullable BigDecimal usageAmount,
    @Nullable String usageUnit,
    @Nullable Instant exportedAt) {
  /** Whether a service.description is BigQuery or one of its parts, such as its Reservation API. */
  public static boolean isBigQuery(String service) {
    return service.toLowerCase(Locale.ROOT).startsWith("bigquery");
  }
}
