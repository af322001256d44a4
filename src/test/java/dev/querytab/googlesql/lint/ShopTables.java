package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.googlesql.text.QueryReader;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.model.catalog.TableLayout.Column;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables that the tests query. Any other has no known layout. */
final class ShopTables {
  static final TableLayout ORDERS =
      layout("created", List.of(), "id", "customer_id", "total", "created", "shipped");
  static final TableLayout LOGS = layout(TableLayout.INGESTION_TIME, List.of(), "level", "text");
  static final TableLayouts LAYOUTS =
      Map.of(
              "shop.orders",
              ORDERS,
              "shop.logs",
              LOGS,
              "shop.audit_*",
              layout("ts", List.of(), "a", "ts"),
              "shop.shards",
              layout("bucket", List.of(), "bucket", "value"),
              "shop.customers",
              layout(null, List.of("country"), "customer_id", "country"),
              "shop.products",
              layout(null, List.of(), "sku", "price"),
              "shop.words",
              layout(null, List.of(), "word"))
          ::get;

  private ShopTables() {}

  private static TableLayout layout(
      @Nullable String partition, List<String> clustering, String... columns) {
    return new TableLayout(
        Stream.of(columns).map(name -> new Column(name, "STRING")).toList(), partition, clustering);
  }

  static String masked(String sql) {
    return new QueryReader(false).read(sql).keptText().get();
  }

  /** Fails on SQL that does not parse, which would pass for a near miss. */
  static SqlReview parsed(String sql) {
    SqlReview review = SqlReview.of(sql);
    assertThat(review.problem()).as(sql).isNull();
    return review;
  }
}
