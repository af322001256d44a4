package dev.querytab.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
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
    assertThat(store.daysChangedSince(0)).isEmpty();
    assertThat(store.rewrittenSince(0)).isFalse();
  }

  @Test
  void aWriteOfFactsInvalidatesTheDaysThatItReturnsForEarlierVersionsOnly() {
    Instant lateOnDayOne = Instant.parse("1970-01-02T23:59:59Z");
    store.writeFacts(handle -> ChangedDays.between(lateOnDayOne, lateOnDayOne.plusSeconds(1)));
    store.writeFacts(handle -> ChangedDays.select(handle, "SELECT 7"));

    assertThat(store.factsVersion()).isEqualTo(2);
    assertThat(store.daysChangedSince(0)).containsExactlyInAnyOrder(1L, 2L, 7L);
    assertThat(store.daysChangedSince(1)).containsExactly(7L);
    assertThat(store.rewrittenSince(0)).isFalse();

    store.writeFacts(handle -> ChangedDays.ALL);
    assertThat(store.rewrittenSince(2)).isTrue();
    assertThat(store.rewrittenSince(3)).isFalse();
  }
}
