package dev.querytab.app.demo;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.DatasetModel;
import dev.querytab.model.facts.StorageUsage;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.facts.TableStorage;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.Pricing;
import dev.querytab.store.Store;
import dev.querytab.store.sizes.StorageUsageWriter;
import dev.querytab.store.sizes.StorageWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The company's table sizes, and the storage that Google would bill for them. */
record CompanyStorage(Company company, Warehouse warehouse, Instant now) {
  private static final int DAILY_SNAPSHOTS = 35;
  private static final int DAYS_BETWEEN_OLDER_SNAPSHOTS = 15;
  private static final int USAGE_DAYS = 70;
  private static final int USAGE_LAG_DAYS = 4;

  /** The length of the time-travel window, and of the fail-safe one. */
  private static final int WINDOW_DAYS = 7;

  void write(Store store) {
    List<DatasetModel> models =
        company.datasets().stream()
            .map(
                dataset -> {
                  List<String> name = Splitter.on('.').splitToList(dataset.name());
                  return new DatasetModel(
                      name.get(0),
                      name.get(1),
                      dataset.physical() ? BillingModel.PHYSICAL : BillingModel.LOGICAL);
                })
            .toList();
    List<StorageWriter.Snapshot> snapshots = new ArrayList<>();
    List<StorageUsage> usage = new ArrayList<>();
    for (int daysAgo = Demo.DAYS - 1; daysAgo >= 0; daysAgo--) {
      Instant at = now.minus(Duration.ofDays(daysAgo));
      if (daysAgo < DAILY_SNAPSHOTS || daysAgo % DAYS_BETWEEN_OLDER_SNAPSHOTS == 0) {
        snapshots.add(
            new StorageWriter.Snapshot(at, null, Demo.LOCATION, true, sizes(daysAgo), models));
      }
      if (daysAgo >= USAGE_LAG_DAYS && daysAgo < USAGE_DAYS) {
        List<TableStorage> tables = sizes(daysAgo);
        models.forEach(
            model -> usage.add(usage(LocalDate.ofInstant(at, Period.INVOICE_ZONE), model, tables)));
      }
    }
    StorageWriter.write(store, snapshots);
    StorageUsageWriter.write(store, now, usage);
  }

  private List<TableStorage> sizes(int daysAgo) {
    LocalDate day = LocalDate.ofInstant(now, ZoneOffset.UTC).minusDays(daysAgo);
    List<TableStorage> sizes = new ArrayList<>();
    warehouse.tables.forEach(
        (name, table) -> {
          for (int shard = 0; shard < Math.max(1, table.shards()); shard++) {
            String suffix =
                table.shards() == 0
                    ? ""
                    : day.minusDays(shard + 1L).format(DateTimeFormatter.BASIC_ISO_DATE);
            sizes.add(size(Splitter.on('.').splitToList(name + suffix), table, daysAgo));
          }
        });
    return sizes;
  }

  private TableStorage size(List<String> name, Table table, int daysAgo) {
    double logical = table.gibOn(daysAgo) * Pricing.GIB;
    double physical = logical / table.compression();
    boolean afterMonthEnd = daysAgo % 30 >= 16;
    long keptCopies =
        (long)
            (physical
                * WINDOW_DAYS
                * (table.rewritten() + (afterMonthEnd ? table.monthEndRewritten() : 0)));
    double active = 1 - table.longTerm();
    StoredBytes bytes =
        new StoredBytes(
            (long) (logical * active),
            (long) (logical * table.longTerm()),
            (long) (physical * active) + keptCopies,
            (long) (physical * table.longTerm()),
            keptCopies,
            keptCopies);
    return new TableStorage(
        name.get(0),
        Demo.LOCATION,
        name.get(1),
        name.get(2),
        requireNonNullElse(table.type(), "BASE TABLE"),
        table.shards() == 0 ? now.minus(Duration.ofDays(Table.AGE_DAYS)) : null,
        false,
        (long) (logical / 240),
        bytes);
  }

  private static StorageUsage usage(
      LocalDate day, DatasetModel dataset, List<TableStorage> tables) {
    List<StoredBytes> billed =
        tables.stream()
            .filter(
                table ->
                    table.dataset().equals(dataset.dataset())
                        && !"SNAPSHOT".equals(table.tableType()))
            .map(TableStorage::bytes)
            .toList();
    boolean logical = dataset.model() == BillingModel.LOGICAL;
    return new StorageUsage(
        day,
        requireNonNull(dataset.project()),
        Demo.LOCATION,
        dataset.dataset(),
        logical ? allDay(billed, StoredBytes::activeLogical) : 0,
        logical ? allDay(billed, StoredBytes::longTermLogical) : 0,
        logical
            ? 0
            : allDay(billed, StoredBytes::activePhysical) + allDay(billed, StoredBytes::failSafe),
        logical ? 0 : allDay(billed, StoredBytes::longTermPhysical));
  }

  /** In MiB-seconds, as Google reports storage. */
  private static long allDay(List<StoredBytes> tables, Function<StoredBytes, @Nullable Long> part) {
    long bytes = tables.stream().mapToLong(table -> requireNonNull(part.apply(table))).sum();
    return Math.round(bytes * 86_400.0 / (1 << 20));
  }
}
