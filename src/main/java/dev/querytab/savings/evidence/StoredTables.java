package dev.querytab.savings.evidence;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.querytab.analysis.storagecost.BillingModelCosts;
import dev.querytab.analysis.storagecost.StoragePrices;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.catalog.DatasetOptions;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.model.catalog.TableOptions;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.store.Sql;
import dev.querytab.store.catalog.CatalogReader;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jdbi.v3.core.result.RowView;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/**
 * The tables of the newest storage snapshots, and what the catalog says of them. There may be
 * millions, so a rule either looks one up by name, or picks its candidates in SQL from the view
 * {@code review_tables}.
 */
public final class StoredTables {
  private final ReadSession session;
  private final @Nullable LocalDate newestDay;
  private final boolean anyLayouts;
  private final BatchCache<StoredTable> live = new BatchCache<>(this::readLive);
  private final BatchCache<TableLayout> layouts;
  private final BatchCache<TableOptions> options;
  private final BatchCache<String> streamed = new BatchCache<>(this::readStreamed);
  private final Supplier<Map<String, DatasetOptions>> datasets;
  private final Supplier<Set<String>> streamingKnown;

  /** A table counts as streamed into if it has been since the start of the month. */
  StoredTables(ReadSession session, LocalDate monthStart) {
    this.session = session;
    CatalogReader catalog = new CatalogReader(session.handle());
    anyLayouts = catalog.hasLayouts();
    layouts = new BatchCache<>(catalog::layouts);
    options = new BatchCache<>(catalog::options);
    datasets = Suppliers.memoize(catalog::datasets);
    streamingKnown = Suppliers.memoize(catalog::streamingKnown);
    StoragePrices.stage(session);
    Sql.run(
        session.handle(),
        "savings/evidence/review-tables",
        Map.of("<monthStart>", monthStart.toString()));
    newestDay =
        session.handle().select("SELECT max(day) FROM latest_tables").mapTo(LocalDate.class).one();
  }

  /** The day of the newest snapshot; null if there are no tables. */
  public @Nullable LocalDate newestDay() {
    return newestDay;
  }

  /** Names the tables that may be looked up next, so that they are read together. */
  public void expect(Collection<String> names) {
    List.of(live, layouts, options, streamed).forEach(cache -> cache.expect(names));
  }

  /** Null if the table is unknown or dropped. */
  public @Nullable StoredTable get(String name) {
    return live.get(name);
  }

  /** Runs a query for a limited number of rows of {@code review_tables}. */
  public List<StoredTable> select(Query query) {
    List<StoredTable> tables = query.map(this::read).list();
    tables.stream()
        .filter(table -> !table.deleted())
        .forEach(table -> live.put(table.name(), table));
    return tables;
  }

  public boolean anyLayouts() {
    return anyLayouts;
  }

  /** A wildcard has a layout if all its tables are partitioned alike. */
  public @Nullable TableLayout layout(String name) {
    return anyLayouts ? layouts.get(name) : null;
  }

  public @Nullable TableOptions options(String name) {
    return options.get(name);
  }

  public @Nullable DatasetOptions datasetOptions(String dataset) {
    return datasets.get().get(dataset);
  }

  public boolean isStreamedInto(String name) {
    return streamed.get(name) != null;
  }

  /** The projects whose streaming is fully known, so that no record of any means none. */
  public Set<String> streamingKnown() {
    return streamingKnown.get();
  }

  private Map<String, StoredTable> readLive(List<String> names) {
    return among(names, "FROM review_tables WHERE name IN (SELECT unnest(:names)) AND NOT deleted")
        .map(this::read)
        .collect(Collectors.toMap(StoredTable::name, table -> table, (first, second) -> second));
  }

  private Map<String, String> readStreamed(List<String> names) {
    return Maps.toMap(
        among(names, "FROM streamed_tables WHERE name IN (SELECT unnest(:names))")
            .mapTo(String.class)
            .list(),
        name -> name);
  }

  private Query among(List<String> names, String query) {
    return session.handle().createQuery(query).bindArray("names", String.class, names);
  }

  private StoredTable read(RowView row) {
    String location = row.getColumn("location", String.class);
    StoredBytes bytes = row.getRow(StoredBytes.class);
    return new StoredTable(
        row.getColumn("project", String.class),
        location,
        row.getColumn("dataset_name", String.class),
        row.getColumn("table_name", String.class),
        row.getColumn("table_type", String.class),
        row.getColumn("deleted", Boolean.class),
        bytes,
        row.getColumn("model", BillingModel.class),
        row.getColumn("is_copy", Boolean.class)
            ? new BillingModelCosts(null, null)
            : BillingModelCosts.of(session.pricing(), location, bytes),
        row.getColumn("day", LocalDate.class),
        row.getColumn("first_day", LocalDate.class),
        row.getColumn("created_on", LocalDate.class),
        row.getColumn("resized_on", LocalDate.class),
        row.getColumn("days_to_grow", Long.class),
        row.getColumn("least_time_travel", Long.class));
  }
}
