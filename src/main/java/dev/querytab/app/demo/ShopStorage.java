package dev.querytab.app.demo;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.model.facts.DatasetModel;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.facts.TableStorage;
import dev.querytab.pricing.Pricing;
import dev.querytab.store.sizes.StorageWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;

/** The shop's table sizes, day by day. */
final class ShopStorage {
  static final int AGE_DAYS = 730;
  private static final double DAILY_GROWTH = 0.002;

  /** The length of the time-travel window, and of the fail-safe one. */
  private static final int WINDOW_DAYS = 7;

  private ShopStorage() {}

  static List<StorageWriter.Snapshot> history(Shop shop, Instant now) {
    List<DatasetModel> models =
        shop.datasets().stream()
            .map(dataset -> new DatasetModel(Shop.WAREHOUSE, dataset.name(), dataset.model()))
            .toList();
    List<StorageWriter.Snapshot> history = new ArrayList<>();
    for (int daysAgo = Demo.DAYS - 1; daysAgo >= 0; daysAgo--) {
      List<TableStorage> tables = new ArrayList<>();
      for (Shop.Dataset dataset : shop.datasets()) {
        for (Shop.Table table : dataset.tables()) {
          LocalDate day = LocalDate.ofInstant(now, ZoneOffset.UTC).minusDays(daysAgo);
          for (int shard = 0; shard < Math.max(1, table.shards()); shard++) {
            String suffix =
                table.shards() == 0
                    ? ""
                    : day.minusDays(shard + 1L).format(DateTimeFormatter.BASIC_ISO_DATE);
            tables.add(size(dataset, table, suffix, now, daysAgo));
          }
        }
      }
      history.add(
          new StorageWriter.Snapshot(
              now.minus(Duration.ofDays(daysAgo)),
              Shop.WAREHOUSE,
              Demo.LOCATION,
              true,
              tables,
              models));
    }
    return history;
  }

  private static TableStorage size(
      Shop.Dataset dataset, Shop.Table table, String suffix, Instant now, int daysAgo) {
    double logical =
        table.gib() * Pricing.GIB * (1 - DAILY_GROWTH * Math.max(0, daysAgo - table.idleDays()));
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
        Shop.WAREHOUSE,
        Demo.LOCATION,
        dataset.name(),
        table.name() + suffix,
        requireNonNullElse(table.type(), "BASE TABLE"),
        suffix.isEmpty() ? now.minus(Duration.ofDays(AGE_DAYS)) : null,
        false,
        (long) (logical / 240),
        bytes);
  }
}
