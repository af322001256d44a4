package dev.querytab.ingest.rows;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import dev.querytab.model.facts.InvoiceLine;
import dev.querytab.model.facts.Location;
import dev.querytab.model.input.InputException;
import dev.querytab.model.time.Period;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Currency;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads BigQuery's rows of the Cloud Billing export, or of our query of it. */
public final class BillingRows implements Consumer<ExportRow> {
  private static final Pattern MONTH = Pattern.compile("(20\\d\\d)-?(0[1-9]|1[0-2])(?:\\.0)?");
  private static final Set<String> CURRENCIES =
      Currency.getAvailableCurrencies().stream()
          .map(Currency::getCurrencyCode)
          .collect(Collectors.toSet());
  private static final String FEATURE_LABEL = "goog-bq-feature-type";

  private final ObjIntConsumer<InvoiceLine> sink;
  private long ofOtherServices;

  /** Passes each line on, with a hash of the labels and resource that distinguish similar rows. */
  public BillingRows(ObjIntConsumer<InvoiceLine> sink) {
    this.sink = sink;
  }

  @Override
  public void accept(ExportRow row) {
    String service = BillingField.SERVICE.text(row);
    if (service == null || !InvoiceLine.isBigQuery(service)) {
      ofOtherServices++;
      return;
    }
    JsonNode labels = row.nested(ExportColumn.LABELS);
    sink.accept(
        new InvoiceLine(
            row.text(ExportColumn.BILLING_ACCOUNT_ID),
            BillingField.MONTH.required(row, BillingRows::month),
            day(row),
            row.time(ExportColumn.USAGE_START_TIME),
            service,
            BillingField.SKU.required(row, Function.identity()),
            feature(labels),
            BillingField.PROJECT.text(row),
            location(row),
            row.required(ExportColumn.COST_TYPE),
            row.required(ExportColumn.CURRENCY, BillingRows::currency),
            row.required(ExportColumn.COST, AmountParser::money),
            row.parsed(ExportColumn.COST_AT_LIST, AmountParser::money),
            credits(row),
            row.parsed(ExportColumn.CURRENCY_CONVERSION_RATE, AmountParser::money),
            BillingField.AMOUNT.read(row, AmountParser::parse),
            BillingField.UNIT.text(row),
            row.time(ExportColumn.EXPORT_TIME)),
        Objects.hash(
            labels,
            BillingField.RESOURCE_NAME.text(row),
            BillingField.RESOURCE_GLOBAL_NAME.text(row)));
  }

  private static @Nullable String feature(JsonNode labels) {
    for (JsonNode label : labels) {
      if (FEATURE_LABEL.equals(ExportRow.fieldText(label, "key"))) {
        return ExportRow.fieldText(label, "value");
      }
    }
    return ExportRow.fieldText(labels, FEATURE_LABEL);
  }

  static LocalDate day(ExportRow row) {
    return row.has(ExportColumn.USAGE_DATE) && !row.has(ExportColumn.USAGE_START_TIME)
        ? row.requiredDate(ExportColumn.USAGE_DATE)
        : LocalDate.ofInstant(row.requiredTime(ExportColumn.USAGE_START_TIME), Period.INVOICE_ZONE);
  }

  static @Nullable String location(ExportRow row) {
    return Location.findInBilling(Strings.nullToEmpty(BillingField.LOCATION.text(row)))
        .orElse(null);
  }

  private static YearMonth month(String text) {
    Matcher month = MONTH.matcher(text);
    if (!month.matches()) {
      throw InputException.ofValue(text, "is not a month such as 202607");
    }
    return YearMonth.of(Integer.parseInt(month.group(1)), Integer.parseInt(month.group(2)));
  }

  private static String currency(String text) {
    if (!CURRENCIES.contains(text.toUpperCase(Locale.ROOT))) {
      throw InputException.ofValue(text, "is not a currency's code, such as USD");
    }
    return text;
  }

  private static Map<String, BigDecimal> credits(ExportRow row) {
    if (row.has(ExportColumn.ALL_CREDITS)) {
      BigDecimal freeTier = row.required(ExportColumn.FREE_TIER_CREDITS, AmountParser::money);
      BigDecimal discount = row.required(ExportColumn.DISCOUNT_CREDITS, AmountParser::money);
      BigDecimal all = row.required(ExportColumn.ALL_CREDITS, AmountParser::money);
      BigDecimal other = all.subtract(freeTier).subtract(discount);
      return Map.of("FREE_TIER", freeTier, "DISCOUNT", discount, "", other);
    }
    JsonNode list = row.nested(ExportColumn.CREDITS);
    if (!list.isArray() && !list.isMissingNode()) {
      throw row.invalid(ExportColumn.CREDITS, "is not a list; export it with TO_JSON_STRING");
    }
    Map<String, BigDecimal> credits = new HashMap<>();
    for (JsonNode credit : list) {
      BigDecimal amount =
          row.parsedField(ExportColumn.CREDITS, credit, "amount", AmountParser::money);
      if (amount == null) {
        throw row.invalid(ExportColumn.CREDITS, "has a credit without an amount");
      }
      credits.merge(
          Strings.nullToEmpty(ExportRow.fieldText(credit, "type")), amount, BigDecimal::add);
    }
    return credits;
  }

  public long ofOtherServices() {
    return ofOtherServices;
  }
}
