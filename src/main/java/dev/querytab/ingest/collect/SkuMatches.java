package dev.querytab.ingest.collect;

import com.google.cloud.billing.v1.PricingExpression;
import com.google.cloud.billing.v1.PricingInfo;
import com.google.type.Money;
import dev.querytab.model.facts.Location;
import dev.querytab.pricing.CatalogPrice;
import dev.querytab.pricing.Pricing;
import dev.querytab.pricing.Sku;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds our prices among the SKUs of Google's catalog. What is not certain is left out. */
final class SkuMatches {
  /** How the catalog sells one of our SKUs. It takes {@code units} of its unit to make ours. */
  private record Listing(Sku sku, String usageType, String unit, int units) {}

  private record Key(String location, Sku sku) {}

  private record Offer(String description, Optional<CatalogPrice> price) {}

  /** By name, in lower case and without hyphens, which Google uses in some and not in others. */
  private static final Map<String, Listing> LISTINGS =
      Map.ofEntries(
          payAsYouGo("analysis", Sku.ON_DEMAND_PER_TIB, "TiBy", 1),
          payAsYouGo("active logical storage", Sku.ACTIVE_LOGICAL_PER_GIB_MONTH, "GiBy.mo", 1),
          payAsYouGo(
              "long term logical storage", Sku.LONG_TERM_LOGICAL_PER_GIB_MONTH, "GiBy.mo", 1),
          payAsYouGo("active physical storage", Sku.ACTIVE_PHYSICAL_PER_GIB_MONTH, "GiBy.mo", 1),
          payAsYouGo(
              "long term physical storage", Sku.LONG_TERM_PHYSICAL_PER_GIB_MONTH, "GiBy.mo", 1),
          payAsYouGo("streaming insert", Sku.STREAMING_PER_200_MIB, "MiBy", 200),
          payAsYouGo("bigquery storage api write", Sku.STORAGE_WRITE_PER_GIB, "GiBy", 1),
          payAsYouGo("bigquery standard edition", Sku.STANDARD_PER_SLOT_HOUR, "h", 1),
          payAsYouGo("bigquery enterprise edition", Sku.ENTERPRISE_PER_SLOT_HOUR, "h", 1),
          payAsYouGo("bigquery enterprise plus edition", Sku.ENTERPRISE_PLUS_PER_SLOT_HOUR, "h", 1),
          committed(
              "bigquery enterprise edition 1 year",
              Sku.ENTERPRISE_ONE_YEAR_PER_SLOT_HOUR,
              "Commit1Yr"),
          committed(
              "bigquery enterprise edition 3 years",
              Sku.ENTERPRISE_THREE_YEAR_PER_SLOT_HOUR,
              "Commit3Yr"),
          committed(
              "bigquery enterprise plus edition 1 year",
              Sku.ENTERPRISE_PLUS_ONE_YEAR_PER_SLOT_HOUR,
              "Commit1Yr"),
          committed(
              "bigquery enterprise plus edition 3 years",
              Sku.ENTERPRISE_PLUS_THREE_YEAR_PER_SLOT_HOUR,
              "Commit3Yr"));

  /** The size of each unit in bytes or seconds. A month's length varies, so GiBy.mo has none. */
  private static final Map<String, Long> BASE_UNITS =
      Map.of("TiBy", 1L << 40, "GiBy", 1L << 30, "MiBy", 1L << 20, "h", 3600L);

  /** As in "Analysis (europe-west3)" or "BigQuery Enterprise Edition for Iowa (us-central1)". */
  private static final Pattern DESCRIPTION =
      Pattern.compile("([^()]+?)(?: for ([^()]+?))?(?: \\(([^()]+)\\))?");

  private final Map<Key, List<Offer>> offers = new LinkedHashMap<>();
  private final Set<String> withoutLocation = new TreeSet<>();
  private int others;

  private static Map.Entry<String, Listing> payAsYouGo(
      String name, Sku sku, String unit, int units) {
    return Map.entry(name, new Listing(sku, "OnDemand", unit, units));
  }

  private static Map.Entry<String, Listing> committed(String name, Sku sku, String usageType) {
    return Map.entry(name, new Listing(sku, usageType, "h", 1));
  }

  void add(com.google.cloud.billing.v1.Sku listed) {
    Matcher parts = DESCRIPTION.matcher(listed.getDescription().strip());
    Listing listing =
        parts.matches()
            ? LISTINGS.get(parts.group(1).toLowerCase(Locale.ROOT).replaceAll("[ -]+", " "))
            : null;
    if (listing == null) {
      others++;
      return;
    }
    String named =
        parts.group(3) == null || parts.group(3).equalsIgnoreCase("multi-region")
            ? parts.group(2)
            : parts.group(3);
    List<String> locations =
        listed.getServiceRegionsList().stream()
            .flatMap(region -> Location.findInBilling(region).stream())
            // Only the multi-regions' SKUs go without a place in their names.
            .filter(
                location ->
                    named == null
                        ? !location.contains("-")
                        : Location.findInBilling(named).equals(Optional.of(location)))
            .distinct()
            .toList();
    String description = listed.getDescription() + ", " + listed.getSkuId();
    if (locations.isEmpty()) {
      withoutLocation.add(description);
    }
    for (String location : locations) {
      offers
          .computeIfAbsent(new Key(location, listing.sku()), key -> new ArrayList<>())
          .add(new Offer(description, price(listed, listing, location)));
    }
  }

  private static Optional<CatalogPrice> price(
      com.google.cloud.billing.v1.Sku listed, Listing listing, String location) {
    if (listed.getPricingInfoCount() == 0
        || !listed.getCategory().getUsageType().equals(listing.usageType())) {
      return Optional.empty();
    }
    // The list is in order of time.
    PricingInfo latest = listed.getPricingInfo(listed.getPricingInfoCount() - 1);
    PricingExpression pricing = latest.getPricingExpression();
    Long baseUnits = BASE_UNITS.get(listing.unit());
    List<Money> paid =
        pricing.getTieredRatesList().stream()
            .map(PricingExpression.TierRate::getUnitPrice)
            .dropWhile(rate -> amount(rate).signum() == 0)
            .toList();
    if (!latest.hasEffectiveTime()
        || !pricing.getUsageUnit().equals(listing.unit())
        || (baseUnits != null && Math.round(pricing.getBaseUnitConversionFactor()) != baseUnits)
        || paid.size() != 1
        || !paid.get(0).getCurrencyCode().equals("USD")) {
      return Optional.empty();
    }
    BigDecimal usd =
        amount(paid.get(0))
            .multiply(BigDecimal.valueOf(listing.units()))
            .setScale(Pricing.PRICE_SCALE, RoundingMode.HALF_UP);
    return usd.signum() <= 0
        ? Optional.empty()
        : Optional.of(
            new CatalogPrice(
                location,
                listing.sku(),
                usd.stripTrailingZeros(),
                Instant.ofEpochSecond(latest.getEffectiveTime().getSeconds()),
                listed.getSkuId()));
  }

  private static BigDecimal amount(Money money) {
    return BigDecimal.valueOf(money.getUnits()).add(BigDecimal.valueOf(money.getNanos(), 9));
  }

  private static boolean agree(List<Offer> candidates) {
    return candidates.stream().allMatch(offer -> offer.price().isPresent())
        && candidates.stream().map(offer -> offer.price().orElseThrow().usd()).distinct().count()
            == 1;
  }

  List<CatalogPrice> prices() {
    return offers.values().stream()
        .filter(SkuMatches::agree)
        .map(candidates -> candidates.get(0).price().orElseThrow())
        .toList();
  }

  /** The SKUs that have one of our names, but whose location, unit or price is in doubt. */
  List<String> leftOut() {
    Set<String> doubtful = new TreeSet<>(withoutLocation);
    offers.values().stream()
        .filter(candidates -> !agree(candidates))
        .flatMap(List::stream)
        .forEach(offer -> doubtful.add(offer.description()));
    return List.copyOf(doubtful);
  }

  /** How many SKUs have names that we do not know, such as BI Engine's. */
  int others() {
    return others;
  }
}
