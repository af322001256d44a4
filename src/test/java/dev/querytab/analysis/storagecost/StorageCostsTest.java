package dev.querytab.analysis.storagecost;

import static dev.querytab.Fixtures.GIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.querytab.analysis.usage.CostData;
import dev.querytab.config.Settings;
import dev.querytab.config.SettingsHolder;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.DatasetModel;
import dev.querytab.model.facts.StorageUsage;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.facts.TableStorage;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import dev.querytab.store.ChangedHours;
import dev.querytab.store.Store;
import dev.querytab.store.sizes.StorageUsageWriter;
import dev.querytab.store.sizes.StorageWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StorageCostsTest {
  private final Store store = Store.inMemory();
  private final CostData costData =
      CostData.of(
          store,
          new SettingsHolder(Settings.parse(Path.of("unused"), "config", "zone: UTC", Map.of())),
          Clock.systemUTC());

  @AfterEach
  void close() {
    store.close();
  }

  private static Filter days(String first, String last) {
    return Filter.all(new Period(LocalDate.parse(first), LocalDate.parse(last), ZoneOffset.UTC));
  }

  private void snapshot(String day, String project, long... gib) {
    StorageWriter.write(
        store,
        List.of(
            new StorageWriter.Snapshot(
                Instant.parse(day + "T12:00:00Z"),
                project,
                "us",
                true,
                LongStream.of(gib)
                    .mapToObj(
                        size ->
                            new TableStorage(
                                project,
                                "us",
                                "sales",
                                "events",
                                "BASE TABLE",
                                null,
                                false,
                                1L,
                                new StoredBytes(size * GIB, 0L, 0L, 0L, 0L, 0L)))
                    .toList(),
                List.of(new DatasetModel(project, "sales", BillingModel.LOGICAL)))));
  }

  private void usage(String day, String readAt, long mibSeconds) {
    StorageUsageWriter.write(
        store,
        Instant.parse(readAt + "T12:00:00Z"),
        List.of(
            new StorageUsage(LocalDate.parse(day), "shop", "us", "sales", mibSeconds, 0, 0, 0)));
  }

  private BigDecimal accrued(String through) {
    return costData.read(
        session ->
            new StorageCosts(session).accrued(days(through, through), LocalDate.parse(through)));
  }

  private String basis(String first, String last) {
    return costData.read(session -> new StorageCosts(session).basis(days(first, last)));
  }

  @Test
  void aDayOfUsageIsItsShareOfTheMonth() {
    // 90,596,966,400 / 1,024 / 2,592,000 = 34.1333 GiB-months at 0.02.
    usage("2026-06-01", "2026-07-01", 90_596_966_400L);
    assertThat(accrued("2026-06-01"))
        .isCloseTo(new BigDecimal("0.682666667"), within(new BigDecimal("1e-9")));
    assertThat(basis("2026-06-01", "2026-06-01")).isEqualTo("from Google's daily usage history");
    assertThat(basis("2026-06-02", "2026-06-02"))
        .isEqualTo("estimated from the nearest day's usage");
    assertThat(accrued("2026-08-01")).isNull();
  }

  @Test
  void usageWinsOverASnapshotOnceItIsComplete() {
    // In June, 1,500 GiB cost $1 a day.
    snapshot("2026-06-01", "shop", 1500);
    snapshot("2026-06-02", "shop", 1500);
    usage("2026-06-01", "2026-06-05", 4500L * 1024 * 86_400);
    usage("2026-06-02", "2026-06-05", 7);
    assertThat(accrued("2026-06-02")).isEqualByComparingTo("4");
    assertThat(basis("2026-06-01", "2026-06-02"))
        .isEqualTo(
            "from Google's daily usage history for 1 of 2 days, and otherwise estimated from daily snapshots");
  }

  @Test
  void aMonthLongAgoFollowsItsOwnSnapshots() {
    // $1 a day for 10 days, $2 for 10, and then nothing is left.
    snapshot("2025-05-20", "shop", 1500);
    snapshot("2025-06-11", "shop", 3000);
    snapshot("2025-06-21", "shop");
    snapshot("2026-06-01", "shop", 9000);
    assertThat(accrued("2025-06-30")).isEqualByComparingTo("30");
  }

  @Test
  void aSnapshotWithoutItsProjectIsNotCountedBesideUsage() {
    snapshot("2026-06-01", null, 1500);
    usage("2026-06-01", "2026-07-01", 1500L * 1024 * 86_400);
    assertThat(accrued("2026-06-01")).isEqualByComparingTo("1");
  }

  @Test
  void chargesAreKeptUntilNewSizesArrive() {
    snapshot("2026-06-01", "shop", 1500);
    Filter june = days("2026-06-01", "2026-06-30");
    List<StorageCharge> first = costData.read(session -> new StorageCosts(session).byDataset(june));
    store.writeFacts(handle -> ChangedHours.ALL);
    List<StorageCharge> again = costData.read(session -> new StorageCosts(session).byDataset(june));
    assertThat(again).isSameAs(first);
    assertThat(accrued("2026-06-02")).isEqualByComparingTo("2");
    snapshot("2026-06-02", "shop", 3000);
    assertThat(accrued("2026-06-02")).isEqualByComparingTo("3");
  }
}
