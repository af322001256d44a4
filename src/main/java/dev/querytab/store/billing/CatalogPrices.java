package dev.querytab.store.billing;

import dev.querytab.pricing.CatalogPrice;
import dev.querytab.pricing.Sku;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** The history of list prices. */
public final class CatalogPrices {
  private CatalogPrices() {}

  /** Oldest first. */
  public static List<CatalogPrice> all(Handle handle) {
    return handle
        .createQuery(Sql.file("billing/prices"))
        .map(
            (row, context) ->
                new CatalogPrice(
                    row.getString("location"),
                    Sku.valueOf(row.getString("sku")),
                    new BigDecimal(row.getString("usd")),
                    Sql.instant(row.getLong("effective_us")),
                    row.getString("sku_id")))
        .list();
  }

  /**
   * Keeps those that are newer than the last stored, and differ from it. So history never moves.
   */
  public static void add(Store store, List<CatalogPrice> prices) {
    store.writeFacts(
        handle -> {
          Map<List<Object>, CatalogPrice> latest = new HashMap<>();
          all(handle).forEach(price -> latest.put(List.of(price.location(), price.sku()), price));
          for (CatalogPrice price :
              prices.stream().sorted(Comparator.comparing(CatalogPrice::effective)).toList()) {
            CatalogPrice last = latest.get(List.of(price.location(), price.sku()));
            if (last == null
                || (last.effective().isBefore(price.effective())
                    && last.usd().compareTo(price.usd()) != 0)) {
              handle
                  .createUpdate(Sql.file("billing/add-price"))
                  .bindMethods(price)
                  .bind("usd", price.usd().toPlainString())
                  .execute();
              latest.put(List.of(price.location(), price.sku()), price);
            }
          }
        });
  }
}
