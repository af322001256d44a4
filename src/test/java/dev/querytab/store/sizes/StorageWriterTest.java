package dev.querytab.store.sizes;

import static dev.querytab.pricing.Pricing.GIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.analysis.storagecost.StorageAnalysis;
import dev.querytab.analysis.storagecost.StorageCosts;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.config.Settings;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.DatasetModel;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.facts.TableStorage;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import dev.querytab.store.Store;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StorageWriterTest {
  private static final LocalDate JUNE = LocalDate.parse("2026-06-01");

  private final Store store = Store.inMemory();

  @AfterEach
  void close() {
    store.close();
  }

  private static StorageWriter.Snapshot snapshot(int day, boolean whole, Map<String, Long> gib) {
    List<TableStorage> tables = new ArrayList<>();
    gib.forEach(
        (name, size) ->
            tables.add(
                new TableStorage(
                    "shop",
                    "us",
                    "sales",
                    name,
                    "BASE TABLE",
                    null,
                    false,
                    1L,
                    new StoredBytes(size * GIB, 0L, 0L, 0L, 0L, 0L))));
    return new StorageWriter.Snapshot(
        JUNE.plusDays(day).atStartOfDay(ZoneOffset.UTC).toInstant(),
        "shop",
        "us",
        whole,
        tables,
        List.of(new DatasetModel("shop", "sales", BillingModel.LOGICAL)));
  }

  private <T> T read(Function<ReadSession, T> reader) {
    Settings settings = Settings.parse(Path.of("unused"), "config", "zone: UTC", Map.of());
    return CostData.of(store, settings, Clock.systemUTC()).read(reader);
  }

  private Map<LocalDate, Long> gibByDay(String table) {
    return read(session -> new StorageAnalysis(session).history("shop.sales." + table)).stream()
        .collect(
            Collectors.toMap(StorageAnalysis.TableDay::day, day -> day.bytes().logical() / GIB));
  }

  private BigDecimal costOfJune() {
    LocalDate last = JUNE.plusDays(29);
    Filter june = Filter.all(new Period(JUNE, last, ZoneOffset.UTC));
    return read(session -> new StorageCosts(session).accrued(june, last));
  }

  private String value(String query) {
    return store.read(handle -> handle.select(query).mapTo(String.class).one());
  }

  @Test
  void snapshotsInAnyOrderAreReadBackAsTheyWereWritten() {
    Random random = new Random(7);
    List<String> names = List.of("a", "b", "c", "d", "e", "f");
    TreeMap<Integer, Map<String, Long>> days = new TreeMap<>();
    for (int write = 0; write < 16; write++) {
      int day = write == 0 ? 0 : random.nextInt(7);
      boolean whole = random.nextBoolean();
      Map<String, Long> gib = new HashMap<>(Map.of("a", 15L));
      for (String name : names) {
        if (random.nextInt(5) > 0) {
          gib.put(name, random.nextInt(4) == 0 ? 30L : 15L);
        }
      }
      StorageWriter.write(store, List.of(snapshot(day, whole, gib)));
      if (whole) {
        days.remove(day);
      }
      days.computeIfAbsent(day, key -> new HashMap<>()).putAll(gib);
    }
    for (String name : names) {
      assertThat(gibByDay(name))
          .as(name)
          .isEqualTo(
              days.keySet().stream()
                  .filter(day -> days.get(day).containsKey(name))
                  .collect(
                      Collectors.toMap(day -> JUNE.plusDays(day), day -> days.get(day).get(name))));
    }
    // In June, 15 GiB cost a cent a day.
    long gibDays =
        IntStream.range(0, 30)
            .boxed()
            .flatMap(day -> days.floorEntry(day).getValue().values().stream())
            .reduce(0L, Long::sum);
    assertThat(costOfJune()).isEqualByComparingTo(BigDecimal.valueOf(gibDays / 15, 2));
  }

  @Test
  void aTableThatDoesNotChangeTakesOneRow() {
    for (int day : new int[] {2, 3, 1, 5, 4}) {
      StorageWriter.write(store, List.of(snapshot(day, true, Map.of("a", 1L))));
    }
    assertThat(gibByDay("a")).hasSize(5);
    assertThat(value("SELECT count(*) FROM table_sizes")).isEqualTo("1");
  }

  @Test
  void aPartThatIsNotCommittedLeavesNothing() {
    try (StorageWriter writer = new StorageWriter(store)) {
      writer.stage(snapshot(0, true, Map.of("lost", 1L)));
      writer.commit(List.of(writer.stage(snapshot(0, true, Map.of("a", 2L)))), handle -> {});
    }
    assertThat(value("SELECT string_agg(table_name) FROM stored_tables")).isEqualTo("a");
    assertThat(gibByDay("a")).isEqualTo(Map.of(JUNE, 2L));
  }

  @Test
  void thinningDropsOldSizesOfChangingTablesAndNoCost() {
    store.writeRecords(
        handle ->
            handle.execute(
                "INSERT INTO fixes (finding_id, promise, fixed_on, noticed) VALUES ('x', ?, DATE '2026-06-05', false)",
                "{\"meter\": {\"keys\": [\"shop.sales.watched\"]}}"));
    try (StorageWriter writer = new StorageWriter(store, 0)) {
      List<StorageWriter.Part> parts = new ArrayList<>();
      for (int day : new int[] {0, 10, 20, 70}) {
        Map<String, Long> gib =
            new HashMap<>(
                Map.of("growing", 150L + 15L * day, "watched", 150L + 15L * day, "still", 150L));
        if (day != 10) {
          gib.put("remade", 15L + 15L * day);
        }
        parts.add(writer.stage(snapshot(day, true, gib)));
      }
      writer.commit(parts, handle -> {});
    }
    assertThat(gibByDay("growing"))
        .isEqualTo(Map.of(JUNE.plusDays(20), 450L, JUNE.plusDays(70), 1200L));
    assertThat(gibByDay("watched")).hasSize(4);
    assertThat(gibByDay("still")).hasSize(4);
    assertThat(gibByDay("remade")).hasSize(3);
    // Ten days each of 465, 750 and 1,365 GiB, at a cent for 15.
    assertThat(costOfJune()).isEqualByComparingTo("17.20");
    StorageWriter.write(store, List.of(snapshot(10, false, Map.of("watched", 300L))));
    assertThat(costOfJune())
        .as("after part of a thinned day comes again")
        .isEqualByComparingTo("17.20");

    StorageWriter.write(store, List.of(snapshot(71, true, Map.of("growing", 1215L))));
    // It was there from the start, and has grown by 765 GiB in the 51 days since its first known
    // size.
    assertThat(
            value("SELECT concat_ws(' ', first_day, resized_on, days_to_grow) FROM latest_tables"))
        .isEqualTo("2026-06-01 2026-08-11 81");
  }
}
