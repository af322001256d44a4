package dev.querytab.rows;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.querytab.ledger.InputException;
import dev.querytab.ledger.InvoiceLine;
import dev.querytab.ledger.Location;
import dev.querytab.ledger.Period;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZonedDateTime;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sums BigQuery's rows of the Cloud Billing export, or of our query of it, by day, SKU and project.
 */
public final class BillingRows implements Consumer<Row> {
  private record Key(
      @Nullable String account,
      YearMonth month,
      LocalDate day,
      String service,
      String sku,
      @Nullable String project,
      @Nullable String location,
      String costType,
      String currency,
      @Nullable BigDecimal perUsd,
      @Nullable String unit) {}

  private record Sums(
      BigDecimal cost,
      @Nullable BigDecimal atList,
      Map<String, BigDecimal> credits,
      @Nullable BigDecimal used,
      @Nullable Instant exportedAt) {
    Sums plus(Sums other) {
      Map<String, BigDecimal> both = new HashMap<>(credits);
      other.credits.forEach((type, amount) -> both.merge(type, amount, BigDecimal::add));
      return new Sums(
          cost.add(other.cost),
          sum(atList, other.atList),
          both,
          sum(used, other.used),
          Stream.of(exportedAt, other.exportedAt)
              .filter(Objects::nonNull)
              .max(Comparator.naturalOrder())
              .orElse(null));
    }

    private static @Nullable BigDecimal sum(
        @Nullable BigDecimal first, @Nullable BigDecimal second) {
      return first == null || second == null ? null : first.add(second);
    }
  }

  private static final Pattern MONTH = Pattern.compile("(20\\d\\d)-?(0[1-9]|1[0-2])");

  private final Map<Key, Sums> lines = new HashMap<>();
  private @Nullable Instant earliest;
  private long ofOtherServices;

  @Override
  public void accept(Row row) {
    String service = BillingField.SERVICE.text(row);
    if (service == null || !InvoiceLine.isBigQuery(service)) {
      ofOtherServices++;
      return;
    }
    Instant start = row.time(Column.USAGE_START_TIME);
    if (start != null && (earliest == null || start.isBefore(earliest))) {
      earliest = start;
    }
    lines.merge(
        new Key(
            row.text(Column.BILLING_ACCOUNT_ID),
            BillingField.MONTH.required(row, BillingRows::month),
            day(row),
            service,
            BillingField.SKU.required(row, Function.identity()),
            BillingField.PROJECT.text(row),
            location(row),
            row.required(Column.COST_TYPE),
            row.required(Column.CURRENCY, BillingRows::currency),
            row.parsed(Column.CURRENCY_CONVERSION_RATE, Amounts::money),
            BillingField.UNIT.text(row)),
        new Sums(
            row.required(Column.COST, Amounts::money),
            row.parsed(Column.COST_AT_LIST, Amounts::money),
            credits(row),
            BillingField.AMOUNT.read(row, Amounts::parse),
            row.time(Column.EXPORT_TIME)),
        Sums::plus);
  }

  static LocalDate day(Row row) {
    return row.has(Column.USAGE_DATE) && !row.has(Column.USAGE_START_TIME)
        ? row.required(Column.USAGE_DATE, Timestamps::date)
        : LocalDate.ofInstant(
            row.required(Column.USAGE_START_TIME, Timestamps::parse), Period.INVOICE_ZONE);
  }

  static @Nullable String location(Row row) {
    String named = Strings.nullToEmpty(BillingField.LOCATION.text(row));
    return Location.find(named.equalsIgnoreCase("europe") ? "eu" : named).orElse(null);
  }

  private static YearMonth month(String text) {
    Matcher month = MONTH.matcher(text);
    if (!month.matches()) {
      throw new InputException(
          "\"" + Ascii.truncate(text, 60, "...") + "\" is not a month such as 202607");
    }
    return YearMonth.of(Integer.parseInt(month.group(1)), Integer.parseInt(month.group(2)));
  }

  private static String currency(String text) {
    if (!text.matches("[A-Za-z]{3}")) {
      throw new InputException(
          "\"" + Ascii.truncate(text, 60, "...") + "\" is not a currency's code, such as USD");
    }
    return text;
  }

  private static Map<String, BigDecimal> credits(Row row) {
    if (row.has(Column.ALL_CREDITS)) {
      BigDecimal freeTier = row.required(Column.FREE_TIER_CREDITS, Amounts::money);
      BigDecimal discount = row.required(Column.DISCOUNT_CREDITS, Amounts::money);
      return Map.of(
          "FREE_TIER",
          freeTier,
          "DISCOUNT",
          discount,
          "",
          row.required(Column.ALL_CREDITS, Amounts::money).subtract(freeTier).subtract(discount));
    }
    JsonNode list = row.nested(Column.CREDITS);
    if (!list.isArray() && !list.isMissingNode()) {
      throw row.invalid(Column.CREDITS, "is not a list; export it with TO_JSON_STRING");
    }
    Map<String, BigDecimal> credits = new HashMap<>();
    for (JsonNode credit : list) {
      BigDecimal amount = row.parsedField(Column.CREDITS, credit, "amount", Amounts::money);
      if (amount == null) {
        throw row.invalid(Column.CREDITS, "has a credit without an amount");
      }
      credits.merge(Strings.nullToEmpty(Row.fieldText(credit, "type")), amount, BigDecimal::add);
    }
    return credits;
  }

  /** The first day, if the rows are hours of usage and begin after its midnight. */
  public Optional<LocalDate> dayBegunLate() {
    return Optional.ofNullable(earliest)
        .map(time -> time.atZone(Period.INVOICE_ZONE))
        .filter(time -> !time.toLocalTime().equals(LocalTime.MIDNIGHT))
        .map(ZonedDateTime::toLocalDate);
  }

  public long ofOtherServices() {
    return ofOtherServices;
  }

  public List<InvoiceLine> lines() {
    return lines.entrySet().stream().map(line -> line(line.getKey(), line.getValue())).toList();
  }

  private static InvoiceLine line(Key key, Sums sums) {
    return new InvoiceLine(
        key.account(),
        key.month(),
        key.day(),
        key.service(),
        key.sku(),
        key.project(),
        key.location(),
        key.costType(),
        key.currency(),
        sums.cost(),
        sums.atList(),
        sums.credits(),
        key.perUsd(),
        sums.used(),
        key.unit(),
        sums.exportedAt());
  }
}
