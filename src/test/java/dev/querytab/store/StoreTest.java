package dev.querytab.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Range;
import java.time.Instant;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StoreTest {
  private final Store store = Store.inMemory();

  @AfterEach
  void closeStore() {
    store.close();
  }

  @Test
  void aWriteOfRecordsLeavesWhatIsCachedFromFacts() {
    store.writeRecords(DemoMarker::mark);

    assertThat(store.version()).isEqualTo(1);
    assertThat(store.factsVersion()).isZero();
    assertThat(store.read(StaleUsage::read)).isEqualTo(StaleUsage.none());
  }

  @Test
  void aWriteOfFactsMarksTheUsageOfTheHoursThatItReturns() {
    Instant lateOnDayOne = Instant.parse("1970-01-02T23:59:59Z");
    store.writeFacts(handle -> ChangedHours.between(lateOnDayOne, lateOnDayOne.plusSeconds(1)));
    store.writeFacts(handle -> ChangedHours.select(handle, "SELECT 7"));

    assertThat(store.factsVersion()).isEqualTo(2);
    assertThat(store.read(StaleUsage::read).of(StaleUsage.Cause.FACTS).asRanges())
        .containsExactlyInAnyOrder(
            Range.closedOpen(
                Instant.parse("1970-01-02T23:00:00Z"), Instant.parse("1970-01-03T01:00:00Z")),
            Range.closedOpen(
                Instant.parse("1970-01-01T07:00:00Z"), Instant.parse("1970-01-01T08:00:00Z")));
  }

  @Test
  void aResultThatIsCutShortIsAnErrorAndNeverASmallerSum() {
    try (Handle handle = store.connection()) {
      String failsLate = "SELECT if(range = 900000, error('half-way'), range) FROM range(1000000)";
      assertThatThrownBy(() -> Sql.forEachRow(handle, failsLate, row -> {}))
          .hasMessageContaining("half-way");
      assertThatThrownBy(
              () ->
                  Sql.forEachRow(
                      handle,
                      "FROM range(5000)",
                      row -> {
                        if (row.number(0) == 0) {
                          handle.execute("SELECT 1");
                        }
                      }))
          .isInstanceOf(StoreException.class);
    }
  }
}
