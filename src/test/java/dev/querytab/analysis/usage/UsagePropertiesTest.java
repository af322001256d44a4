package dev.querytab.analysis.usage;

import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.querytab.Fixtures;
import dev.querytab.analysis.explain.ChangeExplainer;
import dev.querytab.analysis.explain.PeriodComparison;
import dev.querytab.analysis.explain.SpendChange;
import dev.querytab.analysis.jobs.JobFinder;
import dev.querytab.analysis.jobs.StoredJob;
import dev.querytab.analysis.resultcache.CacheAnalysis;
import dev.querytab.analysis.spend.Breakdown;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.app.output.SpendAnswer;
import dev.querytab.config.Settings;
import dev.querytab.config.SettingsHolder;
import dev.querytab.googlesql.text.QueryShape;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.JobRows;
import dev.querytab.model.facts.Job;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import dev.querytab.store.Store;
import dev.querytab.store.jobs.BatchContext;
import dev.querytab.store.jobs.JobBatch;
import dev.querytab.store.jobs.JobEnricher;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;
import org.assertj.core.data.Offset;

/** What must hold for any filter, over a store of jobs of every kind. */
class UsagePropertiesTest {
  /** Slot hours do not come out even in decimals, so each figure is cut off at the 48th place. */
  private static final Offset<BigDecimal> EXACTLY = within(new BigDecimal("1e-40"));

  private static final Instant START = Instant.parse("2026-10-20T00:00:00Z");
  private static final String CONFIG =
      """
      pricing: {discount-percent: 12.5, currency: EUR, currency-per-usd: 0.91}
      teams: [{label: team}, {team: bots, user: "*.gserviceaccount.com", project: [s*p]}, {team: prod, label: env=prod}]
      tools: [{tool: Cron, label: env=dev}]
      """;

  private static Store store;
  private static CostData server;

  @BeforeContainer
  static void fill() {
    Settings settings = Settings.parse(Path.of("unused"), "config", CONFIG, Map.of());
    store = Store.inMemory();
    server = CostData.inMemory(store, new SettingsHolder(settings), Clock.systemUTC());
    Random random = new Random(7);
    // Later batches rewrite some of the earlier ones' jobs, after the server has read them.
    for (int batch = 0; batch < 3; batch++) {
      List<Job> jobs =
          Stream.generate(() -> JobRows.read(ExportRow.parse(randomJob(random).toString())))
              .limit(900)
              .toList();
      try (JobBatch writer = new JobBatch(store, new JobEnricher(settings))) {
        writer.add(() -> jobs);
        writer.commit(
            BatchContext.complete("us"), START, START.plus(Duration.ofHours(24 * 19 + 7)));
      }
      server.read(ReadSession::summary);
    }
  }

  @AfterContainer
  static void close() {
    store.close();
  }

  private static Fixtures.Export randomJob(Random random) {
    int id = random.nextInt(2500);
    Fixtures.Export job =
        job("j" + id)
            .with("project_id", id % 3 == 0 ? "other" : "shop")
            .with("location", id % 11 == 0 ? "us-west99" : id % 5 == 0 ? "EU" : "US")
            .at(START.plusSeconds(random.nextInt(20 * 86_400)).toString())
            .by(pick(random, "ada@x", "bo@x", "bot@p.iam.gserviceaccount.com", null))
            .billed(random.nextInt(12) == 0 ? null : random.nextLong(5 * TIB))
            .labels(
                Stream.of(
                        pick(random, "team=a", "team=b", "team=", null),
                        pick(random, "env=prod", "env=dev", null),
                        "run=" + id)
                    .filter(Objects::nonNull)
                    .toArray(String[]::new))
            .with(
                "referenced_tables",
                Stream.generate(
                        () -> Fixtures.table(pick(random, "d1", "d2"), pick(random, "a", "b")))
                    .limit(random.nextInt(4))
                    .toList())
            .sql(pick(random, "SELECT a FROM t", "SELECT b FROM t", "SELECT RAND()", null));
    return switch (random.nextInt(12)) {
      case 0 -> job.hit();
      case 1 -> job.failed(pick(random, "stopped", "invalidQuery"));
      case 2 -> job.reserved("ENTERPRISE", random.nextLong(100_000_000));
      case 3 -> job.script();
      case 4 -> job.childOf("j" + random.nextInt(2500));
      case 5 -> job.with("statement_type", "MERGE").writes("a");
      default -> job;
    };
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  @Provide
  Arbitrary<Filter> filters() {
    Arbitrary<List<Condition>> conditions =
        Arbitraries.of(
                "user=ada@x",
                "user=bo@x",
                "user=(none)",
                "account=service",
                "account=person",
                "team=a",
                "team=bots",
                "team=prod",
                "team=(none)",
                "label:team=",
                "label:env=(none)",
                "label:run=7",
                "project=shop",
                "location=EU",
                "tool=Cron",
                "tool=(none)",
                "statement=SELECT",
                "table=shop.d1.a",
                "table=shop.d2.b",
                "table=(none)",
                "dataset=shop.d1",
                "written-table=shop.sales.a",
                "written-dataset=shop.sales",
                "fingerprint=(none)",
                "fingerprint=" + QueryShape.of("SELECT a FROM t").fingerprint(),
                "day=2026-11-01")
            .map(Condition::parse)
            .list()
            .ofMaxSize(3);
    return Combinators.combine(
            Arbitraries.integers().between(0, 22),
            Arbitraries.integers().between(1, 12),
            Arbitraries.of("America/Los_Angeles", "UTC", "Asia/Kathmandu"),
            conditions)
        .as(
            (end, days, zone, where) ->
                new Filter(
                    Period.endingOn(
                        LocalDate.parse("2026-10-20").plusDays(end), days, ZoneId.of(zone)),
                    where));
  }

  @Provide
  Arbitrary<Dimension> dimensions() {
    return Arbitraries.of(Dimension.Kind.class)
        .flatMap(
            kind ->
                kind == Dimension.Kind.LABEL
                    ? Arbitraries.of("team", "env", "run").map(Dimension::label)
                    : Arbitraries.just(kind.dimension()));
  }

  @Property(tries = 500, seed = "11")
  void everyBreakdownSumsToTheTotal(
      @ForAll("filters") Filter filter, @ForAll("dimensions") Dimension dimension) {
    Breakdown breakdown =
        server.read(session -> new Spend(session, filter).by(dimension, Spend.ALL_ROWS));
    List<Totals> rows = breakdown.rows().stream().map(Breakdown.Line::totals).toList();
    Totals total = breakdown.total();
    assertThat(sum(rows.stream().map(Totals::pricedCost))).isCloseTo(total.pricedCost(), EXACTLY);
    assertThat(
            rows.stream()
                .map(Totals::bytesBilled)
                .filter(Objects::nonNull)
                .mapToLong(Long::longValue)
                .sum())
        .isEqualTo(requireNonNullElse(total.bytesBilled(), 0L));
    if (!dimension.splitsJobs()) {
      assertThat(rows.stream().mapToLong(Totals::jobs).sum()).isEqualTo(total.jobs());
      assertThat(rows.stream().mapToLong(Totals::unpricedJobs).sum())
          .isEqualTo(total.unpricedJobs());
    }
  }

  @Property(tries = 200, seed = "12")
  void causesSumToTheDifference(@ForAll("filters") Filter filter, @ForAll boolean all) {
    server.read(
        session -> {
          PeriodComparison comparison =
              new PeriodComparison(new Spend(session, filter), PeriodComparison.Against.PREVIOUS);
          List<SpendChange> changes = new ChangeExplainer(comparison).all(all ? Spend.ALL_ROWS : 3);
          return assertThat(sum(changes.stream().map(SpendChange::delta)))
              .isCloseTo(requireNonNullElse(comparison.delta(), BigDecimal.ZERO), EXACTLY);
        });
  }

  @Property(tries = 150, seed = "13")
  void theJobListHasTheJobsThatTheTotalCounts(
      @ForAll("filters") Filter filter, @ForAll JobFinder.Sort sort) {
    server.read(
        session -> {
          JobFinder finder = new JobFinder(session);
          List<StoredJob> jobs =
              finder.list(
                  filter, new JobFinder.Slice(JobFinder.Show.ALL, sort, false, 0, Spend.ALL_ROWS));
          Totals total = new Spend(session, filter).total();
          assertThat(jobs).hasSize((int) total.jobs());
          if (filter.conditions().stream()
              .noneMatch(condition -> condition.dimension().splitsJobs())) {
            assertThat(
                    sum(
                        jobs.stream()
                            .map(job -> job.cost(session.pricing()))
                            .filter(Objects::nonNull)))
                .isCloseTo(total.pricedCost(), EXACTLY);
          }
          return assertThat(
                  finder.list(filter, new JobFinder.Slice(JobFinder.Show.ALL, sort, false, 2, 5)))
              .isEqualTo(jobs.stream().skip(2).limit(5).toList());
        });
  }

  @Property(tries = 25, seed = "14")
  void aServerThatFollowedEachWriteAgreesWithAFreshCommand(
      @ForAll("filters") Filter filter, @ForAll("dimensions") Dimension dimension) {
    Function<ReadSession, Object> answers =
        session ->
            List.of(
                SpendAnswer.of(session, filter, dimension).json(),
                new CacheAnalysis(session, filter).report());
    assertThat(server.read(answers))
        .isEqualTo(CostData.onDemand(store, server.settings(), Clock.systemUTC()).read(answers));
  }

  private static BigDecimal sum(Stream<BigDecimal> amounts) {
    return amounts.reduce(BigDecimal.ZERO, BigDecimal::add);
  }
}
