package dev.querytab;

import dev.querytab.model.catalog.Catalog;
import dev.querytab.model.catalog.QueryPlan;
import dev.querytab.store.catalog.CatalogReader;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Reads back everything that a store's catalog holds. */
public final class StoredCatalog {
  private StoredCatalog() {}

  public static Catalog read(Handle handle) {
    CatalogReader reader = new CatalogReader(handle);
    List<QueryPlan> plans = new ArrayList<>();
    reader.forEachPlan(plans::add);
    return new Catalog(
        reader.layouts(names(handle, "table_layouts")),
        reader.options(names(handle, "table_options")),
        reader.datasets(),
        reader.partitions(names(handle, "partition_months")),
        reader.streamed(names(handle, "streamed_days"), LocalDate.EPOCH),
        reader.streamingKnown(),
        plans);
  }

  private static List<String> names(Handle handle, String table) {
    return handle.select("SELECT name FROM " + table).mapTo(String.class).list();
  }
}
