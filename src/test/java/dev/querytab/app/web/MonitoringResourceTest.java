package dev.querytab.app.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.querytab.analysis.usage.CostData;
import dev.querytab.config.Settings;
import dev.querytab.config.SettingsHolder;
import dev.querytab.store.Store;
import dev.querytab.store.StoreFailures;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MonitoringResourceTest {
  @Test
  void loadingIsHealthyButNotReadyAndAFatalErrorIsNeither(@TempDir Path data) {
    try (Store store = Store.open(data)) {
      Settings settings = Settings.parse(data, "config.yaml", "", Map.of());
      CostData costData = CostData.of(store, new SettingsHolder(settings), Clock.systemUTC());
      Readiness readiness = new Readiness(costData);
      MonitoringResource probes = new MonitoringResource(costData, null, readiness, null);
      Supplier<List<Integer>> statuses =
          () -> List.of(probes.health().getStatus(), probes.readiness(false).getStatus());

      // CostData holds its own lock while it loads.
      synchronized (costData) {
        assertThat(CompletableFuture.supplyAsync(statuses))
            .succeedsWithin(Duration.ofSeconds(20))
            .isEqualTo(List.of(200, 503));
      }
      readiness.markReady();
      assertThat(statuses.get()).containsExactly(200, 200);
      assertThat(probes.readiness(true).getStatus()).isEqualTo(503);
      readiness.track(() -> {});
      assertThat(probes.readiness(true).getStatus()).isEqualTo(200);

      try (Handle handle = store.connection()) {
        handle.execute("CREATE TABLE unsaved AS SELECT 1");
        handle.execute("SET debug_checkpoint_abort = 'before_header'");
        assertThatThrownBy(() -> handle.execute("CHECKPOINT")).matches(StoreFailures::isFatal);
      } catch (JdbiException closing) {
        assertThat(closing).hasStackTraceContaining("invalidated");
      }
      assertThat(statuses.get()).containsExactly(503, 503);
      assertThatThrownBy(() -> store.read(handle -> handle.execute("SELECT 1")))
          .matches(StoreFailures::isFatal);
    }
  }
}
