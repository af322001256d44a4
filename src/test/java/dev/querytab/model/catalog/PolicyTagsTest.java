package dev.querytab.model.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.StoredCatalog;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.LayoutRows;
import dev.querytab.store.Store;
import dev.querytab.store.catalog.CatalogWriter;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PolicyTagsTest {
  private static final String TABLE = "'table_schema': 's', 'table_name': 't'";

  private static TableLayout.PolicyTags stored(String... rows) {
    LayoutRows layouts = new LayoutRows("p");
    Stream.of(rows)
        .map(row -> ExportRow.parse("{" + row.replace('\'', '"') + "}"))
        .forEach(layouts);
    try (Store store = Store.inMemory()) {
      CatalogWriter.write(
          store,
          writer ->
              writer.layouts(
                  new CatalogWriter.Origin(Instant.EPOCH, "us", null), layouts.byName()));
      return store.read(StoredCatalog::read).layouts().get("p.s.t").policyTags();
    }
  }

  private static String column(int position, String more) {
    return "%s, 'column_name': 'c%s', 'ordinal_position': %s, 'data_type': 'STRING', 'is_partitioning_column': 'NO', 'clustering_ordinal_position': null%s"
        .formatted(TABLE, position, position, more);
  }

  private static String whole(String more) {
    return TABLE
        + ", 'column_names': ['c'], 'column_types': ['STRING'], 'clustering_columns': []"
        + more;
  }

  @Test
  void oneTaggedColumnMarksItsTable() {
    assertThat(
            stored(
                column(1, ", 'policy_tags': ['taxonomies/1/policyTags/2']"),
                column(2, ", 'policy_tags': []")))
        .isEqualTo(TableLayout.PolicyTags.SOME);
    assertThat(stored(whole(", 'tagged_columns': ['c']"))).isEqualTo(TableLayout.PolicyTags.SOME);
  }

  @Test
  void onlyAnEmptyListSaysThatThereAreNone() {
    assertThat(stored(column(1, ", 'policy_tags': '[]'"))).isEqualTo(TableLayout.PolicyTags.NONE);
    assertThat(stored(whole(", 'tagged_columns': '[]'"))).isEqualTo(TableLayout.PolicyTags.NONE);
    assertThat(stored(column(1, ""))).isEqualTo(TableLayout.PolicyTags.UNKNOWN);
    assertThat(stored(whole(", 'tagged_columns': null"))).isEqualTo(TableLayout.PolicyTags.UNKNOWN);
  }
}
