package dev.querytab.app.pages;

import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Streams;
import dev.querytab.Fixtures.Export;
import dev.querytab.analysis.explain.GroupedSpend;
import dev.querytab.app.cli.Cli;
import dev.querytab.app.pages.ExplorePage.ExploreView;
import dev.querytab.model.filter.Dimension;
import dev.querytab.store.SavedViewDao.SavedView;
import dev.querytab.store.Store;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Grouping, filtering and saved views, for 6 to 10 July against the five days before. */
class ExplorePageTest {
  private static final String PERIOD = "from=2026-07-06&to=2026-07-10";

  private static Cli cli;

  private static Export on(int day, String id) {
    return job(id + "_" + day).at("2026-07-%02dT18:00:00Z".formatted(day));
  }

  /**
   * A TiB costs $6.25. Each day Ada reads 2 TiB of two tables, and Bob 1 TiB, or 2 from the 6th.
   * Cy's 3 TiB stop after the 5th. On the 12th, 120 users read 1 to 120 TiB.
   */
  @BeforeAll
  static void load(@TempDir Path home) {
    cli = new Cli(home);
    List<Export> jobs = new ArrayList<>();
    jobs.add(job("first").at("2026-06-30T18:00:00Z"));
    for (int day = 1; day <= 11; day++) {
      jobs.add(
          on(day, "ada")
              .by("ada@example.com")
              .sql("SELECT a FROM sales.orders, sales.items")
              .reads("orders", "items")
              .billed(2 * TIB)
              .labels("team=growth", "run=0a1b2c3d-1111-4222-8333-0000000000%02d".formatted(day)));
      jobs.add(
          on(day, "bob")
              .by("bob@example.com")
              .sql("SELECT b FROM sales.orders")
              .billed(day <= 5 ? TIB : 2 * TIB));
      if (day <= 5) {
        jobs.add(
            on(day, "cy")
                .by("cy@example.com")
                .sql("SELECT c FROM sales.old")
                .reads("old")
                .billed(3 * TIB));
      }
    }
    for (int user = 1; user <= 120; user++) {
      jobs.add(on(12, "u" + user).by("u%03d@example.com".formatted(user)).billed(user * TIB));
    }
    cli.load(jobs.toArray());
  }

  private static ExploreView explore(String query) {
    return TestPages.open(cli, "", ExplorePage::of, query);
  }

  private static List<String> rows(Page page, String... fields) {
    return Streams.stream(page.table("rows").orElseThrow().json())
        .map(
            row ->
                Stream.of(fields)
                    .map(field -> row.get(field).asText())
                    .collect(Collectors.joining(" ")))
        .toList();
  }

  @Test
  void aValueThatStoppedIsFoundBySortingByChange() {
    // Ada and Bob read 10 TiB each, after 10 and 5. Cy read 15 before.
    assertThat(rows(explore(PERIOD + "&by=user"), "name", "cost", "like_for_like_delta"))
        .containsExactly("ada@example.com 62.5 0", "bob@example.com 62.5 31.25");
    assertThat(
            rows(explore(PERIOD + "&by=user&sort=change"), "name", "cost", "like_for_like_delta"))
        .containsExactly(
            "cy@example.com 0 -93.75", "bob@example.com 62.5 31.25", "ada@example.com 62.5 0");
  }

  @Test
  void withoutAnEarlierPeriodNoChangeIsShown() {
    ExploreView page = explore("from=2026-06-20&to=2026-07-05&by=user&sort=change");
    assertThat(page.rows().headings())
        .extracting(Grid.Heading::text)
        .contains("Cost")
        .doesNotContain("Change");
    assertThat(page.intro()).contains("nothing to compare with");
  }

  @Test
  void pairsShareOutTheTotal() {
    // Ada's 10 TiB are halved between her tables, whose sizes are unknown.
    assertThat(
            rows(
                explore(PERIOD + "&by=table&then=label:team"),
                "name",
                "then_name",
                "cost",
                "like_for_like_delta"))
        .containsExactlyInAnyOrder(
            "shop.sales.orders (unlabelled) 62.5 31.25",
            "shop.sales.orders growth 31.25 0",
            "shop.sales.items growth 31.25 0");
    // Each of her five jobs counts once under the dataset.
    assertThat(
            rows(
                explore(PERIOD + "&by=user&then=dataset&sort=jobs"),
                "name",
                "then_name",
                "jobs",
                "cost"))
        .containsExactly("ada@example.com shop.sales 5 62.5", "bob@example.com shop.sales 5 62.5");
    assertThat(rows(explore(PERIOD + "&by=day&then=table&find=07-08"), "name", "cost"))
        .containsExactly("2026-07-08 18.75", "2026-07-08 6.25");
  }

  @Test
  void everyDimensionPairedWithTheNextSumsToTheTotal() {
    List<String> keys =
        Stream.of(Dimension.Kind.values())
            .map(kind -> kind == Dimension.Kind.LABEL ? "label:team" : kind.dimension().toString())
            .toList();
    List<Double> sums =
        TestPages.open(
            cli,
            "",
            request ->
                IntStream.range(0, keys.size())
                    .mapToObj(
                        index ->
                            List.of(
                                Dimension.parse(keys.get(index)),
                                Dimension.parse(keys.get((index + 1) % keys.size()))))
                    .map(
                        pair ->
                            new GroupedSpend(request.spend(), pair, WhyPage.comparison(request))
                                    .rows(
                                        new GroupedSpend.Slice(
                                            "", GroupedSpend.Sort.CHANGE, false, 0, 100))
                                    .list()
                                    .stream()
                                    .mapToDouble(row -> row.totals().pricedCost().doubleValue())
                                    .sum())
                    .toList(),
            PERIOD);
    // 20 TiB.
    assertThat(sums).hasSameSizeAs(keys).containsOnly(125.0);
  }

  @Test
  void allTheRowsAreSortedSearchedAndPaged() {
    String day = "from=2026-07-12&to=2026-07-12&by=user";
    ExploreView last = explore(day + "&page=3");
    assertThat(rows(last, "name")).hasSize(20).startsWith("u020@example.com");
    assertThat(last.rows().pager().place()).isEqualTo("101–120 of 120");
    assertThat(last.rows().pager().nextHref()).isNull();
    assertThat(rows(explore(day + "&order=ascending"), "cost")).startsWith("6.25", "12.5");
    assertThat(rows(explore(day + "&find=U003"), "cost")).containsExactly("18.75");
    assertThat(rows(explore(day + "&page=2&csv=rows"), "name")).hasSize(120);
  }

  @Test
  void rowsAreFoundByTheNamesThatTheyShow() {
    assertThat(rows(explore(PERIOD + "&by=table&find=`shop:sales.items`"), "cost"))
        .containsExactly("31.25");
    Page jobs = TestPages.open(cli, "", JobListPage::of, PERIOD + "&find=BOB");
    assertThat(TestPages.column(jobs, "jobs", "user")).hasSize(5).containsOnly("bob@example.com");
    for (String by : List.of("fingerprint", "workload")) {
      String name = rows(explore(PERIOD + "&user=ada@example.com&by=" + by), "name").get(0);
      assertThat(rows(explore(PERIOD + "&by=" + by + "&find=" + name), "name")).contains(name);
    }
  }

  @Test
  void anyOtherTableIsSortedOverAllItsRows() {
    Function<PageRequest, Grid> numbers =
        request -> {
          GridState state = request.paged("n", 10);
          List<Integer> read = IntStream.rangeClosed(1, 25).limit(state.needed()).boxed().toList();
          return new GridBuilder<>(read)
              .text("name", "Name", number -> "row " + number)
              .count("size", "Size", number -> number == 24 ? null : number)
              .buildPaged(request, state);
        };
    assertThat(TestPages.open(cli, "", numbers, "n.page=2").pager().place()).isEqualTo("11–20");
    Grid sorted = TestPages.open(cli, "", numbers, "n.sort=size&n.find=row 2");
    assertThat(sorted.data().json().findValuesAsText("name"))
        .containsExactly("row 25", "row 23", "row 22", "row 21", "row 20", "row 2", "row 24");
    assertThat(sorted.headings().get(1).href()).contains("n.order=ascending");
  }

  @Test
  void suggestionsAreCostliestFirstAndAddToTheFilter() {
    FilterPage.FilterView page =
        TestPages.open(
            cli,
            "",
            FilterPage::of,
            "from=2026-07-01&to=2026-07-05&user=bob@example.com&filter-by=user");
    // 15, 10 and 5 TiB.
    assertThat(page.suggestions())
        .extracting(each -> each.name() + " " + each.cost())
        .containsExactly(
            "cy@example.com $93.75", "ada@example.com $62.50", "bob@example.com $31.25");
    assertThat(page.suggestions().get(0).href())
        .contains("user=bob", "user=cy")
        .doesNotContain("filter-by");
    List<String> labels =
        TestPages.open(cli, "", request -> request.session().storedValues().labelKeysToRank(), "");
    assertThat(labels).containsExactly("team");
  }

  @Test
  void aViewKeepsItsNameStaysOnThisSiteAndIsInBackups() {
    SavedView view = new SavedView("Growth", "/explore?by=user&label:team=growth");
    try (Store store = Store.open(cli.data())) {
      SavedViews.save(store, view);
      assertThatThrownBy(() -> SavedViews.save(store, new SavedView("growth", "/jobs")))
          .hasMessageContaining("has this name");
      assertThatThrownBy(() -> SavedViews.save(store, new SavedView("Away", "//example.com")))
          .hasMessageContaining("Only a page");
    }
    cli.run("backup", "--out", "kept.duckdb");
    try (Store store = Store.open(cli.data())) {
      SavedViews.delete(store, "Growth");
    }
    assertThat(TestPages.open(cli, "", SavedViewsPage::of, "").views()).isEmpty();
    cli.run("restore", "kept.duckdb", "--replace");
    assertThat(TestPages.open(cli, "", SavedViewsPage::of, "").views()).containsExactly(view);
  }
}
