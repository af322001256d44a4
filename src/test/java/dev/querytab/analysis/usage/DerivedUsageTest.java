package dev.querytab.analysis.usage;

import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.CliTestBase;
import dev.querytab.Fixtures;
import dev.querytab.analysis.jobs.JobFinder;
import dev.querytab.analysis.showback.Showback;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.config.Settings;
import dev.querytab.config.SettingsHolder;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import dev.querytab.store.ChangedHours;
import dev.querytab.store.PagedList;
import dev.querytab.store.Store;
import java.time.Clock;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The derived tables are a cache, so no figure may depend on what they held before. */
class DerivedUsageTest extends CliTestBase {
  private static final Filter JULY =
      Filter.all(Period.endingOn(LocalDate.parse("2026-07-31"), 31, Period.INVOICE_ZONE));
  private static final String EU_AT_TEN = "pricing: {locations: {eu: {on-demand-per-tib: 10}}}";

  private Settings settings(String config) {
    return Settings.parse(cli.data(), "config", config, Map.of());
  }

  private static String costliestLocation(CostData data) {
    return data.read(
        session ->
            new JobFinder(session).list(JULY, JobFinder.Slice.costliest(1)).get(0).location());
  }

  @Test
  void aNewPriceReordersAllHistoryAndAnotherCommandsPriceDisplacesNothing() {
    // $7.50 in the US, against $6.25 or $10.
    cli.load(job("us").billed(TIB * 6 / 5), job("eu").with("location", "EU"));
    try (Store store = Store.open(cli.data())) {
      SettingsHolder settings = new SettingsHolder(settings(""));
      CostData server = CostData.of(store, settings, Clock.systemUTC());
      assertThat(costliestLocation(server)).isEqualTo("us");

      long version = store.version();
      assertThat(costliestLocation(server.under(settings(EU_AT_TEN)))).isEqualTo("eu");
      assertThat(costliestLocation(server)).isEqualTo("us");
      assertThat(store.version()).isEqualTo(version);

      settings.replace(settings(EU_AT_TEN));
      assertThat(costliestLocation(server)).isEqualTo("eu");
    }
  }

  @Test
  void aQueryThatRanOnceIsOneRowWhenItRunsAgain() {
    cli.load(job("first"), job("other").billed(TIB * 3 / 2).sql("SELECT 1 FROM sales.rates"));
    assertThat(cli.costs("fingerprint").values()).containsExactly("9.375", "6.25");
    cli.load(job("second").at("2026-07-20T18:00:00Z"));
    assertThat(cli.costs("fingerprint").values()).containsExactly("12.5", "9.375");
  }

  @Test
  void aQueryIsNamedAfterTheModelThatItsJobsHaveNow() {
    for (String model : List.of("draft", "orders")) {
      cli.load(
          job("a")
              .sql(
                  "/* {\"app\": \"dbt\", \"node_id\": \"model.shop."
                      + model
                      + "\"} */ SELECT 1 FROM sales.orders"));
      assertThat(cli.json("spend", "--by", "fingerprint").at("/rows/0/name").asText())
          .isEqualTo("model.shop." + model + " (dbt SELECT)");
    }
  }

  @Test
  void aLabelWithoutAColumnOfItsOwnWorksLikeAnyOther() {
    String[] common =
        IntStream.range(0, UsageLayout.LABEL_COLUMNS)
            .mapToObj(key -> "k" + key + "=v")
            .toArray(String[]::new);
    cli.load(job("a").labels(common));
    cli.total();
    cli.load(job("b").labels("team=it's", "k0=w").at("2026-07-12T18:00:00Z"));
    assertThat(cli.costs("team")).isEqualTo(Map.of("it's", "6.25", "null", "6.25"));
    assertThat(cli.costs("label:k0", "--where", "label:team=it's")).isEqualTo(Map.of("w", "6.25"));
  }

  @Test
  void listsLongerThanAPageAreWholeAndInOrder() {
    int jobs = PagedList.PAGE + 48;
    // The nth job bills n GiB.
    cli.load(
        IntStream.rangeClosed(1, jobs)
            .mapToObj(n -> job("j" + n).billed(n * Fixtures.GIB).labels("run=" + n))
            .toArray());
    List<String> descending = IntStream.range(0, jobs).mapToObj(n -> "" + (jobs - n)).toList();
    Map<String, String> costs = cli.costs("label:run");
    assertThat(costs.keySet()).containsExactlyElementsOf(descending);
    assertThat(costs).containsEntry("2048", "12.5").containsEntry("16", "0.09765625");
    try (Store store = Store.open(cli.data())) {
      List<String> ids =
          CostData.of(store, settings(""), Clock.systemUTC())
              .read(
                  session ->
                      new JobFinder(session)
                          .list(JULY, JobFinder.Slice.costliest(Spend.ALL_ROWS)).stream()
                              .map(job -> job.id().substring(1))
                              .toList());
      assertThat(ids).isEqualTo(descending);
    }
  }

  @Test
  void aStoredJobFromTheFarFutureMovesNoDefaultPeriod() {
    cli.load(job("now"), job("wrong").at("2026-07-11T18:00:00Z"));
    try (Store store = Store.open(cli.data())) {
      store.writeFacts(
          handle -> {
            handle.execute("UPDATE jobs SET billed_at = '2099-01-02' WHERE job_id = 'wrong'");
            handle.execute(
                "INSERT INTO spans VALUES ('WHOLE_EXPORT', 'shop', 'us', '2099-01-01', '2099-01-03')");
            return ChangedHours.ALL;
          });
    }
    assertThat(cli.costs("day")).containsEntry("2026-07-10", "6.25");
    assertThat(cli.run("showback").out()).contains("July 2026");
    try (Store store = Store.open(cli.data())) {
      List<YearMonth> months =
          CostData.of(store, settings(""), Clock.systemUTC())
              .read(session -> new Showback(session).months());
      assertThat(months).containsExactly(YearMonth.of(2026, 7));
    }
  }
}
