package dev.querytab.app.demo;

import com.google.common.collect.ImmutableMap;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs dbt: its three jobs in production with their tests, pull requests in CI, and developers. */
final class DbtProject {
  private static final String ACCOUNT = "dbt-cloud@acme-dwh.iam.gserviceaccount.com";
  private static final String COMMENT =
      "/* {\"app\": \"dbt\", \"dbt_version\": \"1.10.9\", \"profile_name\": \"acme\", \"target_name\": \"%s\", \"node_id\": \"<<node>>\"} */";
  private static final Map<String, String> TESTS =
      ImmutableMap.of(
          "not_null", "select %1$s from %2$s where %1$s is null",
          "unique",
              "select %1$s as unique_field, count(*) as n_records from %2$s group by %1$s having count(*) > 1");
  private static final String TEST =
      "select count(*) as failures, count(*) != 0 as should_warn, count(*) != 0 as should_error\nfrom (\n    %s\n) dbt_internal_test";
  private static final int INCREMENTAL_FROM_GIB = 700;
  private static final int MODELS_OF_A_TRIAL = 4;

  /** A model or a test, with its statements before and after any edit. */
  record Node(String id, DbtModel model, List<Step> steps, List<Step> editedSteps) {}

  private record DbtJob(Company.Client client, Schedule when, List<Node> nodes) {}

  /** Parents come before their children. */
  final Map<String, DbtModel> models = new LinkedHashMap<>();

  final List<Node> tests = new ArrayList<>();

  /** By the id of the model. */
  final Map<String, Company.PlanFault> planFaults = new HashMap<>();

  private final Company company;
  private final Warehouse warehouse;
  private final List<DbtJob> jobs;

  /** Adds the models' tables to the warehouse. */
  DbtProject(Company company, Warehouse warehouse) {
    this.company = company;
    this.warehouse = warehouse;
    company.models().values().forEach(specs -> specs.forEach(spec -> model(spec.name(), null)));
    models.values().stream().filter(DbtModel::isFactOrDimension).forEach(this::addTests);
    Company.Client cloud = client(ACCOUNT, "acme-dwh", "prod", Map.of());
    Company.Client composer =
        client(
            "composer@acme-pipelines.iam.gserviceaccount.com",
            CompanyReservation.PROJECT,
            "prod",
            Map.of("airflow-dag", "dbt_batch"));
    jobs =
        List.of(
            new DbtJob(composer, Schedule.byClock(0, 0.1), nodes("batch")),
            new DbtJob(cloud, Schedule.byClock(240, 1), nodes("intraday")),
            new DbtJob(
                cloud,
                Schedule.byClock(0, 2.5),
                Stream.concat(nodes(null).stream(), tests.stream()).toList()));
  }

  /** A source's staging model is made when it is first wanted, in the job that wants it. */
  private DbtModel model(String name, @Nullable String job) {
    DbtModel model = models.get(name.contains(".") ? "stg_" + name.replace(".", "__") : name);
    if (model == null) {
      model = name.contains(".") ? staging(name, job) : declared(name);
      models.put(model.name(), model);
      warehouse.tables.put(model.tableName(), model.table());
      if (model.spec().stages() != null) {
        planFaults.put(model.id(), model.spec().stages());
      }
    }
    return model;
  }

  private DbtModel staging(String source, @Nullable String job) {
    Table table = warehouse.get("acme-raw." + source);
    boolean large = table.gib() >= INCREMENTAL_FROM_GIB;
    Company.Model spec =
        new Company.Model(
            "stg_" + source.replace(".", "__"),
            List.of(),
            List.of(),
            large ? "merge" : null,
            large ? job : null,
            table.plain() ? table.gib() * 0.6 : 0,
            false,
            false,
            null,
            null,
            null);
    String dataset = "acme-raw." + source.substring(0, source.indexOf('.'));
    return DbtModel.of(spec, "core", List.of(DbtModel.source(dataset, table)), null);
  }

  private DbtModel declared(String name) {
    for (Map.Entry<String, List<Company.Model>> team : company.models().entrySet()) {
      for (Company.Model spec : team.getValue()) {
        if (spec.name().equals(name)) {
          List<DbtModel> parents =
              spec.from().stream().map(parent -> model(parent, spec.job())).toList();
          return DbtModel.of(
              spec,
              team.getKey(),
              parents,
              spec.edit() == null ? null : model(spec.edit().joins(), null));
        }
      }
    }
    throw new IllegalStateException("There is no model " + name);
  }

  private void addTests(DbtModel model) {
    String key = model.table().columns().get(0);
    TESTS.forEach(
        (kind, query) -> {
          String name = kind + "_" + model.name() + "_" + key;
          String sql = TEST.formatted(query.formatted(key, model.relation(DbtModel::dataset, "")));
          List<Step> steps = List.of(Step.of(sql, model.table().gib() * 0.04));
          tests.add(
              new Node(
                  "test.acme." + name + "." + Placeholders.idOf(name).substring(26),
                  model,
                  steps,
                  steps));
        });
  }

  private List<Node> nodes(@Nullable String job) {
    return models.values().stream()
        .filter(model -> Objects.equals(model.spec().job(), job))
        .map(model -> node(model, true, DbtModel::dataset, 1))
        .toList();
  }

  private static Node node(
      DbtModel model, boolean incremental, Function<DbtModel, String> datasets, double share) {
    List<Step> steps = model.steps(false, incremental, datasets, share);
    return new Node(
        model.id(),
        model,
        steps,
        model.added() == null ? steps : model.steps(true, incremental, datasets, share));
  }

  private static Company.Client client(
      String account, String project, String target, Map<String, String> labels) {
    Map<String, String> all = new HashMap<>(labels);
    all.put("dbt_invocation_id", "<<invocation>>");
    all.put("cost-center", "engineering");
    return new Company.Client(
        account, project, "<<uuid>>", all, COMMENT.formatted(target), List.of());
  }

  void run(SimulatedDay day, List<String> developers) {
    jobs.forEach(
        job -> job.when().times(day).forEach(at -> invoke(day, job.client(), job.nodes(), at)));
    for (Instant at : Schedule.inOfficeHours(4).times(day)) {
      // Numbers rise by four a day, and a pull request is built again when it is changed.
      long number = day.date.toEpochDay() % 2000 * 4 + day.random.nextInt(4);
      trial(
          day,
          client("dbt-ci@acme-dwh.iam.gserviceaccount.com", "acme-dwh", "ci", Map.of()),
          "dbt_cloud_pr_48213_" + number,
          new Random(number * 7919),
          at);
    }
    for (Instant at : Schedule.inOfficeHours(2).times(day)) {
      String developer = Placeholders.pick(day.random, developers);
      String dataset = "dbt_" + developer.substring(0, developer.indexOf('.'));
      trial(day, client(developer, "acme-dwh", "dev", Map.of()), dataset, day.random, at);
    }
  }

  /** Builds a model and some of its children elsewhere, on a part of the data. */
  private void trial(
      SimulatedDay day, Company.Client client, String dataset, Random random, Instant at) {
    List<DbtModel> candidates =
        models.values().stream().filter(DbtModel::isFactOrDimension).toList();
    DbtModel changed = Placeholders.favour(random, candidates);
    List<DbtModel> built =
        models.values().stream()
            .filter(model -> !model.spec().unread())
            .filter(model -> model.equals(changed) || model.parents().contains(changed))
            .limit(MODELS_OF_A_TRIAL)
            .toList();
    Function<DbtModel, String> datasets =
        model -> built.contains(model) ? "acme-dwh." + dataset : model.dataset();
    invoke(
        day, client, built.stream().map(model -> node(model, false, datasets, 0.4)).toList(), at);
  }

  /** One node follows another, so no model starts before its parents have ended. */
  private static void invoke(
      SimulatedDay day, Company.Client client, List<Node> nodes, Instant start) {
    String invocation = Placeholders.idOf(client.account() + start);
    Instant at = start;
    for (Node node : nodes) {
      Company.Edit edit = node.model().spec().edit();
      List<Step> steps =
          edit != null && day.hasCome(edit.daysAgo(), start) ? node.editedSteps() : node.steps();
      Map<String, String> labels = Map.of("team", node.model().team());
      Map<String, String> values = Map.of("node", node.id(), "invocation", invocation);
      at = day.run(new Run(client, node.id(), labels, values, steps, Run.Outcome.DONE), at);
    }
  }
}
