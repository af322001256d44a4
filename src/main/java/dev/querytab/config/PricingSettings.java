package dev.querytab.config;

import dev.querytab.ledger.Edition;
import dev.querytab.ledger.InputException;
import dev.querytab.ledger.Location;
import dev.querytab.price.PriceList;
import dev.querytab.price.Pricing;
import dev.querytab.price.Sku;
import dev.querytab.price.Terms;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Currency;
import java.util.Locale;
import java.util.Optional;

/** Reads the pricing section. */
final class PricingSettings {
  private PricingSettings() {}

  static Pricing read(Section pricing) {
    String currency = pricing.value("currency", PricingSettings::currency).orElse("USD");
    Optional<BigDecimal> perUsd =
        pricing.value("currency-per-usd", Values.decimal("0.0001", "1000000"));
    boolean dollars = currency.equals("USD");
    if (!dollars && perUsd.isEmpty()) {
      throw pricing.invalid(
          "currency",
          "also set pricing.currency-per-usd, the " + currency + " that one US dollar costs you");
    }
    if (dollars && perUsd.filter(rate -> rate.compareTo(BigDecimal.ONE) != 0).isPresent()) {
      throw pricing.invalid("currency-per-usd", "also set pricing.currency, such as EUR");
    }
    Terms terms =
        new Terms(
            pricing.value("discount-percent", Values.decimal("0", "100")).orElse(BigDecimal.ZERO),
            currency,
            perUsd.orElse(BigDecimal.ONE),
            pricing.value("assumed-edition", Edition::parse).orElse(Terms.LIST.assumedEdition()),
            pricing.value("spread-idle-capacity", Values::flag).orElse(false));
    return new Pricing(prices(pricing.section("locations")), terms);
  }

  private static PriceList prices(Section locations) {
    PriceList prices = PriceList.bundled();
    for (String key : locations.keys(Arrays.stream(Sku.values()).map(Sku::key).toList())) {
      Section section = locations.section(key);
      String location;
      try {
        location = Location.parse(key);
      } catch (InputException e) {
        throw locations.invalid(key, String.valueOf(e.getMessage()));
      }
      for (Sku sku : Sku.values()) {
        Optional<BigDecimal> usd =
            section.value(
                sku.key(), Values.decimal("0", sku == Sku.ON_DEMAND_PER_TIB ? "1000" : "10"));
        if (usd.isPresent()) {
          prices = prices.with(location, sku, usd.get());
        }
      }
    }
    return prices;
  }

  private static String currency(String text) {
    try {
      return Currency.getInstance(text.strip().toUpperCase(Locale.ROOT)).getCurrencyCode();
    } catch (IllegalArgumentException e) {
      throw new InputException("\"" + text + "\" is not a currency code such as EUR", e);
    }
  }
}
