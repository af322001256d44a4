package dev.querytab.savings.tracking;

import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.savings.rules.WatchedSpend;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Migrates findings and fixes as release 0.2.0 stored them. */
class OldLedgerTest {
  private static final String PROMISE =
      """
      {"rule": "%s", "title": "Change it", "listUsd": 72.5, "slotTime": false,
       "meter": {"kind": "STORAGE", "keys": ["shop.sales"]}}
      """;

  @ParameterizedTest
  @CsvSource({
    "storage-billing-model, STORAGE_MODEL",
    "long-time-travel, TIME_TRAVEL",
    "unused-table, STORAGE"
  })
  void eachGetsItsRulesMeterAndKeepsTheRest(String rule, WatchedSpend.Kind kind) {
    try (Store store = Store.inMemory();
        Handle handle = store.connection()) {
      handle.execute("CREATE SCHEMA released");
      handle.execute("USE released");
      handle.execute("CREATE TABLE jobs (job_id VARCHAR)");
      Sql.runScript(handle, "migrations/004-findings");
      handle.execute(
          "INSERT INTO findings (id, promise, promised_at, first_found_at, last_found_at)"
              + " VALUES ('f', ?, '2026-07-01', '2026-07-01', '2026-07-01')",
          PROMISE.formatted(rule));
      handle.execute(
          "INSERT INTO fixes SELECT id, promise, '2026-07-02', false, NULL FROM findings");

      Sql.runScript(handle, "migrations/011-fixes");
      Sql.runScript(handle, "migrations/020-review");
      Sql.runScript(handle, "migrations/023-finding-ids");

      FindingLog log = FindingLog.read(handle);
      FindingSnapshot promise =
          new FindingSnapshot(
              rule,
              "Change it",
              new BigDecimal("72.5"),
              false,
              new WatchedSpend(kind, Set.of("shop.sales")));
      LocalDate day = LocalDate.of(2026, 7, 2);
      assertThat(log.fixes()).containsExactly(Fix.made("f", promise, day, day, false));
      assertThat(log.entries().get("f").snapshot()).isEqualTo(promise);
      assertThat(log.entries().get("f").lastSnapshot()).isEqualTo(promise);
    }
  }
}
