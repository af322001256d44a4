package dev.querytab.analysis.invoice;

import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.facts.ChargeKind;
import dev.querytab.pricing.BillingTerms;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A stored line of the billing export. Credits are negative.
 *
 * @param feature what Google metered in slots outside a reservation, such as a notebook
 * @param regular whether it is for usage, as opposed to tax, an adjustment or rounding
 * @param perUsd null if the export gave no rate
 * @param bytes the usage, if that is in bytes
 */
record BilledLine(
    @Nullable String account,
    YearMonth invoiceMonth,
    LocalDate day,
    String service,
    String sku,
    @Nullable String feature,
    ChargeKind kind,
    ChargeLocation place,
    boolean regular,
    String currency,
    @Nullable BigDecimal perUsd,
    BigDecimal cost,
    @Nullable BigDecimal costAtList,
    BigDecimal freeTierCredits,
    BigDecimal discountCredits,
    BigDecimal otherCredits,
    @Nullable Long bytes) {
  static final String SPARK = "SPARK_PROCEDURE";
  private static final Map<String, String> FEATURES =
      Map.of("BQ_STUDIO_NOTEBOOK", "Notebooks", SPARK, "Spark procedures");

  // Google does not document its SKUs' names. What none of these matches is listed as not modelled.
  private static final Pattern ANALYSIS = Pattern.compile("analysis( \\(.*\\))?");
  private static final Pattern STORAGE =
      Pattern.compile("(active|long[- ]term)( logical| physical)? storage( \\(.*\\))?");
  private static final Pattern STREAMING =
      Pattern.compile("streaming insert|storage write api|storage api\\W+write");
  private static final Pattern SLOTS =
      Pattern.compile(
          "(standard|enterprise|enterprise plus) edition|flat[- ]rate|slots attribution");

  /** The lines of the month's invoice, and those for its days that went on another invoice. */
  static List<BilledLine> read(ReadSession session, YearMonth month) {
    Map<List<String>, ChargeKind> kinds = new HashMap<>();
    return session
        .query("analysis/invoice/lines")
        .bind("month", month.toString())
        .map(
            (row, context) -> {
              String service = row.getString("service");
              String sku = row.getString("sku");
              String feature = row.getString("feature");
              ChargeKind kind =
                  kinds.computeIfAbsent(List.of(service, sku), key -> kindOf(service, sku));
              String currency = row.getString("currency");
              BigDecimal rate =
                  currency.equals("USD") ? BigDecimal.ONE : row.getBigDecimal("per_usd");
              boolean inBytes =
                  "bytes".equalsIgnoreCase(row.getString("usage_unit"))
                      && row.getObject("usage_amount") != null;
              return new BilledLine(
                  row.getString("account"),
                  YearMonth.parse(row.getString("invoice_month")),
                  LocalDate.parse(row.getString("day")),
                  service,
                  sku,
                  feature == null ? null : feature.toUpperCase(Locale.ROOT),
                  kind == ChargeKind.CAPACITY && feature != null ? ChargeKind.OTHER : kind,
                  new ChargeLocation(row.getString("project"), row.getString("location")),
                  row.getString("cost_type").equals("regular"),
                  currency,
                  rate == null || rate.signum() <= 0 ? null : rate,
                  row.getBigDecimal("cost"),
                  row.getBigDecimal("cost_at_list"),
                  row.getBigDecimal("free_tier_credits"),
                  row.getBigDecimal("discount_credits"),
                  row.getBigDecimal("other_credits"),
                  inBytes ? Long.valueOf(Math.round(row.getDouble("usage_amount"))) : null);
            })
        .list();
  }

  static ChargeKind kindOf(String service, String sku) {
    String name = sku.strip().toLowerCase(Locale.ROOT);
    if (ANALYSIS.matcher(name).matches() && service.equalsIgnoreCase("BigQuery")) {
      return ChargeKind.ANALYSIS;
    }
    if (STORAGE.matcher(name).matches()) {
      return ChargeKind.STORAGE;
    }
    if (STREAMING.matcher(name).find()) {
      return ChargeKind.STREAMING;
    }
    return SLOTS.matcher(name).find() && !name.contains("bi engine")
        ? ChargeKind.CAPACITY
        : ChargeKind.OTHER;
  }

  String name() {
    return feature == null ? sku : FEATURES.getOrDefault(feature, feature) + ": " + sku;
  }

  /** Whether it is usage of a kind that Querytab models. */
  boolean isModelled() {
    return regular && kind != ChargeKind.OTHER;
  }

  BigDecimal net() {
    return cost.add(freeTierCredits).add(discountCredits).add(otherCredits);
  }

  /** In the user's currency: to dollars at Google's rate, then at the user's. Empty if no rate. */
  Optional<BilledLine> in(BillingTerms terms) {
    if (currency.equals(terms.currency())) {
      return Optional.of(this);
    }
    if (perUsd == null) {
      return Optional.empty();
    }
    UnaryOperator<BigDecimal> convert =
        amount -> amount.multiply(terms.perUsd()).divide(perUsd, MathContext.DECIMAL128);
    return Optional.of(
        new BilledLine(
            account,
            invoiceMonth,
            day,
            service,
            sku,
            feature,
            kind,
            place,
            regular,
            terms.currency(),
            terms.perUsd(),
            convert.apply(cost),
            costAtList == null ? null : convert.apply(costAtList),
            convert.apply(freeTierCredits),
            convert.apply(discountCredits),
            convert.apply(otherCredits),
            bytes));
  }
}
