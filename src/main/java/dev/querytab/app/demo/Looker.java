package dev.querytab.app.demo;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.UUID;

/** Runs Looker's dashboards and the questions that people ask in its Explores. */
final class Looker {
  private static final Company.Client CLIENT =
      new Company.Client(
          "looker@acme-looker.iam.gserviceaccount.com",
          "acme-looker",
          "job_<<token>>",
          Map.of(
              "looker-context-history_slug", "<<slug>>",
              "looker-context-user_id", "<<user>>",
              "looker-context-instance_slug", "9d41c07be25a86f3d41c07be25a86f30",
              "cost-center", "analytics"),
          null,
          List.of());
  private static final int TILES = 6;
  private static final int SHAPES_OF_A_DASHBOARD = 30;
  private static final int QUESTIONS_A_WEEKDAY = 160;

  private final List<Company.Dashboard> dashboards;
  private final ListMultimap<Company.Dashboard, Step> tiles = ArrayListMultimap.create();
  private final List<Step> questions = new ArrayList<>();
  private final StringJoiner history =
      new StringJoiner(
          "\n", "History Slug,Dashboard ID,Dashboard Title,Look ID,Look Title,User Email\n", "\n");

  /** People explore from the dashboards, so the same tables are popular in both. */
  Looker(Company company, Map<String, DbtModel> models, LocalDate today) {
    dashboards = company.dashboards();
    Random random = new Random(0);
    for (Company.Dashboard dashboard : dashboards) {
      int count = dashboard.look() ? 1 : TILES;
      for (int index = 0; index < count + SHAPES_OF_A_DASHBOARD; index++) {
        List<String> explores = dashboard.explores();
        DbtModel model =
            requireNonNull(models.get(explores.get(index < count ? index % explores.size() : 0)));
        String pattern = Placeholders.pick(random, company.lookerQueries());
        Step step = Step.question(pattern, model.tableName(), model.table(), random, today);
        (index < count ? tiles.get(dashboard) : questions).add(step);
      }
    }
  }

  void run(SimulatedDay day, List<String> people) {
    for (Company.Dashboard dashboard : dashboards) {
      String place =
          (dashboard.look() ? ",,%d,%s" : "%d,%s,,").formatted(dashboard.id(), dashboard.title());
      for (Instant at : Schedule.inOfficeHours(dashboard.views()).times(day)) {
        String person = Placeholders.pick(day.random, people);
        tiles.get(dashboard).forEach(tile -> ask(day, place, tile, person, at));
      }
    }
    for (Instant at : Schedule.inOfficeHours(QUESTIONS_A_WEEKDAY).times(day)) {
      ask(
          day,
          ",,,",
          Placeholders.pick(day.random, questions),
          Placeholders.favour(day.random, people),
          at);
    }
  }

  /** Looker's export of all the queries that have run so far. */
  String history() {
    return history.toString();
  }

  private void ask(SimulatedDay day, String dashboard, Step step, String person, Instant at) {
    String slug =
        new UUID(day.random.nextLong(), day.random.nextLong()).toString().replace("-", "");
    history.add(String.join(",", slug, dashboard, person));
    Map<String, String> values =
        Map.of("slug", slug, "user", String.valueOf(Math.floorMod(person.hashCode(), 997)));
    day.run(
        new Run(
            CLIENT, dashboard + step.reads(), Map.of(), values, List.of(step), Run.Outcome.DONE),
        at);
  }
}
