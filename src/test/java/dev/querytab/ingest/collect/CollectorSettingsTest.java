package dev.querytab.ingest.collect;

import static dev.querytab.Fixtures.GIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.config.Settings;
import dev.querytab.config.SettingsHolder;
import dev.querytab.store.Store;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CollectorSettingsTest extends CollectorTestBase {
  @Test
  void aCollectionKeepsTheSettingsThatItStartedWithAndTheNextUsesTheNewOnes() {
    Duration ago = Duration.ofHours(1);
    bigQuery.warehouse.addJobs(
        jobAgo("first", ago).by("bi@x"),
        jobAgo("second", ago).by("bi@x").with("project_id", "lab"));
    config = "projects: [shop], backfill-days: 1, max-gib-billed: 3";
    SettingsHolder holder = new SettingsHolder(settings());
    Settings replacement =
        Settings.parse(
            cli.data(),
            "config",
            """
            collect: {endpoint: '%s', savings-metadata: false, projects: [lab], backfill-days: 1, max-gib-billed: 5}
            tools: [{tool: Tableau, account: bi@x}]
            """
                .formatted(bigQuery.endpoint()),
            Map.of());

    try (Store store = Store.open(cli.data())) {
      Collector collector = collector(store, holder);
      bigQuery.onQuery = () -> holder.replace(replacement);
      collector.collect();
      assertOnlyQueried("shop", 3 * GIB);
      assertThat(collector.sources()).map(CollectionSource::name).containsExactly("lab in US");

      collector.collect();
      assertOnlyQueried("lab", 5 * GIB);
      assertThat(collector.statuses()).map(ViewStatus::source).containsOnly("lab in US");
    }

    // Each job is 1 TiB at $6.25. Only the second was stored under the rule for Tableau.
    assertThat(cli.costs("project")).containsEntry("shop", "6.25").containsEntry("lab", "6.25");
    assertThat(cli.costs("tool")).containsEntry("Tableau", "6.25");
  }

  private void assertOnlyQueried(String project, long cap) {
    assertThat(bigQuery.queries)
        .hasSizeGreaterThan(1)
        .allSatisfy(
            query -> {
              assertThat(query.get("query").asText()).contains("`" + project + "`.");
              assertThat(query.get("maximumBytesBilled").asLong()).isEqualTo(cap);
            });
    bigQuery.queries.clear();
  }
}
