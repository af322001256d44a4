package dev.querytab.price;

import dev.querytab.ledger.Bundled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** List prices by location: the dated file that ships with us, under the user's own. */
public final class PriceList {
  /**
   * One price.
   *
   * @param asOf when it was read; null if the user set it
   * @param confirmed false where we have it from one old or undated source
   */
  public record Price(BigDecimal usd, @Nullable String asOf, boolean confirmed) {}

  private record Key(String location, Sku sku) {}

  private final Map<Key, Price> prices;

  private PriceList(Map<Key, Price> prices) {
    this.prices = prices;
  }

  public static PriceList bundled() {
    CSVFormat format = CSVFormat.DEFAULT.builder().setHeader().get();
    Map<Key, Price> prices = new HashMap<>();
    try (CSVParser rows = CSVParser.parse(Bundled.text("prices.csv"), format)) {
      for (CSVRecord row : rows) {
        String asOf = row.get("as-of").isEmpty() ? "undated" : row.get("as-of");
        boolean confirmed = !row.get("confidence").equals("unconfirmed");
        for (Sku sku : Sku.values()) {
          String usd = row.get(sku.key());
          if (!usd.isEmpty()) {
            prices.put(
                new Key(row.get("location"), sku), new Price(new BigDecimal(usd), asOf, confirmed));
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new PriceList(prices);
  }

  public PriceList with(String location, Sku sku, BigDecimal usd) {
    Map<Key, Price> changed = new HashMap<>(prices);
    changed.put(new Key(location, sku), new Price(usd, null, true));
    return new PriceList(changed);
  }

  public Optional<Price> find(String location, Sku sku) {
    return Optional.ofNullable(prices.get(new Key(location, sku)));
  }
}
