package dev.querytab.store.billing;

import dev.querytab.pricing.CatalogPrice;
import dev.querytab.store.ChangedHours;
import dev.querytab.store.Store;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** The history of list prices from Google's Cloud Billing Catalog. */
public final class CatalogPrices {
  private CatalogPrices() {}

  /** Oldest first. */
  public static List<CatalogPrice> all(Handle handle) {
    return handle
        .select("SELECT *, effective_at AS effective FROM catalog_prices ORDER BY effective_at")
        .mapTo(CatalogPrice.class)
        .list();
  }

  /** Adds each price that is newer than its SKU's last and differs from it, so no history moves. */
  public static void add(Store store, List<CatalogPrice> prices) {
    store.writeFacts(transaction -> add(transaction, prices));
  }

  private static ChangedHours add(Handle handle, List<CatalogPrice> prices) {
    Map<List<Object>, CatalogPrice> latest = new HashMap<>();
    all(handle).forEach(price -> latest.put(List.of(price.location(), price.sku()), price));
    ChangedHours changed = ChangedHours.NONE;
    for (CatalogPrice price :
        prices.stream().sorted(Comparator.comparing(CatalogPrice::effective)).toList()) {
      CatalogPrice last = latest.get(List.of(price.location(), price.sku()));
      if (last == null
          || (last.effective().isBefore(price.effective())
              && last.usd().compareTo(price.usd()) != 0)) {
        handle
            .createUpdate(
                "INSERT INTO catalog_prices VALUES (:location, :sku, :usd, :effective, :skuId)")
            .bindMethods(price)
            .bind("usd", price.usd().toPlainString())
            .execute();
        latest.put(List.of(price.location(), price.sku()), price);
        changed = ChangedHours.ALL;
      }
    }
    return changed;
  }
}
