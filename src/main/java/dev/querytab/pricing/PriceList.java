package dev.querytab.pricing;

import dev.querytab.model.facts.Location;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.BundledFiles;
import dev.querytab.model.time.Period;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/**
 * List prices by location, on one day. The user's own come first, then those of Google's catalog
 * from the day that each was first seen, then the dated file that ships with us.
 */
public final class PriceList {
  /**
   * One price.
   *
   * @param source completes a sentence that begins "The price is"
   * @param confirmed false where we have it from one old or undated source
   */
  public record Price(BigDecimal usd, String source, boolean confirmed) {}

  private record Key(String location, Sku sku) {}

  private final Map<Key, Price> own;
  private final Map<Key, NavigableMap<LocalDate, Price>> catalog;
  private final Map<Key, Price> bundled;
  private final LocalDate day;

  private PriceList(
      Map<Key, Price> own,
      Map<Key, NavigableMap<LocalDate, Price>> catalog,
      Map<Key, Price> bundled,
      LocalDate day) {
    this.own = own;
    this.catalog = catalog;
    this.bundled = bundled;
    this.day = day;
  }

  public static PriceList bundled() {
    CSVFormat format = CSVFormat.DEFAULT.builder().setHeader().get();
    Map<Key, Price> prices = new HashMap<>();
    try (CSVParser rows = CSVParser.parse(BundledFiles.text("prices.csv"), format)) {
      for (CSVRecord row : rows) {
        String date = row.get("as-of").isEmpty() ? "undated" : row.get("as-of");
        String source =
            "the list price for " + Location.display(row.get("location")) + " (" + date + ")";
        boolean confirmed = !row.get("confidence").equals("unconfirmed");
        for (Sku sku : Sku.values()) {
          String usd = row.get(sku.key());
          if (!usd.isEmpty()) {
            prices.put(
                new Key(row.get("location"), sku),
                new Price(new BigDecimal(usd), source, confirmed));
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new PriceList(Map.of(), Map.of(), prices, LocalDate.MAX);
  }

  public PriceList with(String location, Sku sku, BigDecimal usd) {
    Map<Key, Price> changed = new HashMap<>(own);
    changed.put(new Key(location, sku), new Price(usd, "the one in your config", true));
    return new PriceList(changed, catalog, bundled, day);
  }

  public PriceList with(List<CatalogPrice> prices) {
    Map<Key, NavigableMap<LocalDate, Price>> history = new HashMap<>();
    for (CatalogPrice price : prices) {
      LocalDate from = LocalDate.ofInstant(price.effective(), Period.INVOICE_ZONE);
      String source =
          "Google's catalog price for %s, first seen on %s (SKU %s)"
              .formatted(Location.display(price.location()), Formats.day(from), price.skuId());
      history
          .computeIfAbsent(new Key(price.location(), price.sku()), key -> new TreeMap<>())
          .put(from, new Price(price.usd(), source, true));
    }
    return new PriceList(own, history, bundled, day);
  }

  /** For a day of Google's invoice. Until one is given, prices are the newest. */
  PriceList on(LocalDate other) {
    return new PriceList(own, catalog, bundled, other);
  }

  /** The days on which any amount differs from the day before, in order. */
  public List<LocalDate> changes() {
    Set<LocalDate> days = new TreeSet<>();
    catalog.forEach(
        (key, history) ->
            history.keySet().stream()
                .filter(from -> usd(key, from).compareTo(usd(key, from.minusDays(1))) != 0)
                .forEach(days::add));
    return List.copyOf(days);
  }

  public Optional<Price> find(String location, Sku sku) {
    return find(new Key(location, sku), day);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PriceList list && parts().equals(list.parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }

  private List<Object> parts() {
    return List.of(own, catalog, bundled, day);
  }

  private BigDecimal usd(Key key, LocalDate on) {
    return find(key, on).orElseThrow().usd();
  }

  /**
   * The catalog does not say since when a price has held. Before its first, the bundled price
   * stands if it is confirmed; otherwise that first price is the best there is.
   */
  private Optional<Price> find(Key key, LocalDate on) {
    NavigableMap<LocalDate, Price> history =
        catalog.getOrDefault(key, Collections.emptyNavigableMap());
    Optional<Price> shipped = Optional.ofNullable(bundled.get(key));
    return Optional.ofNullable(own.get(key))
        .or(() -> Optional.ofNullable(history.floorEntry(on)).map(Map.Entry::getValue))
        .or(() -> shipped.filter(Price::confirmed))
        .or(() -> Optional.ofNullable(history.firstEntry()).map(Map.Entry::getValue))
        .or(() -> shipped);
  }

  /** The user's and the bundled amounts, in a form that tells whether two lists have the same. */
  public List<String> amounts() {
    return Stream.concat(amounts("own", own), amounts("bundled", bundled)).sorted().toList();
  }

  private static Stream<String> amounts(String source, Map<Key, Price> prices) {
    return prices.entrySet().stream()
        .map(
            price ->
                String.join(
                    " ",
                    source,
                    price.getKey().location(),
                    price.getKey().sku().name(),
                    price.getValue().usd().toString(),
                    String.valueOf(price.getValue().confirmed())));
  }
}
