package dev.querytab.config;

import dev.querytab.model.facts.Edition;
import dev.querytab.model.facts.Location;
import dev.querytab.model.input.InputException;
import dev.querytab.pricing.BillingTerms;
import dev.querytab.pricing.PriceList;
import dev.querytab.pricing.Pricing;
import dev.querytab.pricing.Sku;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Currency;
import java.util.Locale;
import java.util.Optional;

/** Reads the pricing section. */
final class PricingSettings {
  private PricingSettings() {}

  static Pricing read(ConfigSection pricing) {
    String currency = pricing.value("currency", PricingSettings::currency).orElse("USD");
    Optional<BigDecimal> perUsd =
        pricing.value("currency-per-usd", ValueParsers.decimal("0.0001", "1000000"));
    boolean dollars = currency.equals("USD");
    if (!dollars && perUsd.isEmpty()) {
      throw pricing.invalid(
          "currency",
          "also set pricing.currency-per-usd, the " + currency + " that one US dollar costs you");
    }
    if (dollars && perUsd.filter(rate -> rate.compareTo(BigDecimal.ONE) != 0).isPresent()) {
      throw pricing.invalid("currency-per-usd", "also set pricing.currency, such as EUR");
    }
    BigDecimal discount =
        pricing.value("discount-percent", ValueParsers.decimal("0", "100")).orElse(BigDecimal.ZERO);
    Edition assumed =
        pricing.value("assumed-edition", Edition::parse).orElse(BillingTerms.LIST.assumedEdition());
    boolean spreadIdle = pricing.value("spread-idle-capacity", ValueParsers::flag).orElse(false);
    BillingTerms terms =
        new BillingTerms(discount, currency, perUsd.orElse(BigDecimal.ONE), assumed, spreadIdle);
    return new Pricing(prices(pricing.section("locations")), terms);
  }

  private static PriceList prices(ConfigSection locations) {
    PriceList prices = PriceList.bundled();
    for (String key : locations.keys(Arrays.stream(Sku.values()).map(Sku::key).toList())) {
      ConfigSection section = locations.section(key);
      String location;
      try {
        location = Location.parse(key);
      } catch (InputException e) {
        throw locations.invalid(key, String.valueOf(e.getMessage()));
      }
      for (Sku sku : Sku.values()) {
        Optional<BigDecimal> usd =
            section.value(
                sku.key(), ValueParsers.decimal("0", sku == Sku.ON_DEMAND_PER_TIB ? "1000" : "10"));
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
