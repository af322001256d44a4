package dev.querytab.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;

class OutOfMemoryTest {
  @Test
  void aQueryThatRunsOutIsExplainedAndTheStoreCarriesOn() {
    try (Store store = Store.inMemory();
        Handle handle = store.connection()) {
      handle.execute("SET memory_limit = '20MB'");

      assertThatThrownBy(
              () ->
                  handle
                      .select("SELECT len(list(range)) FROM range(50000000)")
                      .mapTo(long.class)
                      .one())
          .matches(StoreFailures::isOutOfMemory)
          .matches(failure -> !StoreFailures.isFatal(failure))
          .satisfies(
              failure ->
                  assertThat(StoreFailures.explain(failure).orElseThrow())
                      .contains("QUERYTAB_MEMORY"));
      assertThat(handle.select("SELECT 7").mapTo(int.class).one()).isEqualTo(7);
    }
  }
}
