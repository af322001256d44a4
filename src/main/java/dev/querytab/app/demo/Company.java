package dev.querytab.app.demo;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.querytab.model.format.Json;
import dev.querytab.model.input.BundledFiles;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The company as demo/company.yaml describes it.
 *
 * @param models by the team that owns them
 * @param lookerQueries the patterns of all Looker's queries
 */
record Company(
    List<Dataset> datasets,
    Map<String, List<Model>> models,
    List<Dashboard> dashboards,
    List<String> lookerQueries,
    Staff people,
    List<Client> clients) {

  /** Fivetran keeps the tables of a dataset that is {@code synced}. */
  record Dataset(String name, boolean physical, @Nullable Schedule synced, List<Table> tables) {}

  /**
   * A dbt model, which joins its parents and may group the rows.
   *
   * @param by columns, or "date" for the day of the first parent's time
   * @param strategy of an incremental model
   * @param job the dbt job that builds it, if not the nightly one
   * @param gib what a run bills, if not what follows from its parents' sizes
   * @param unread whether nobody has a use for it
   */
  record Model(
      String name,
      List<String> from,
      List<String> by,
      @Nullable String strategy,
      @Nullable String job,
      double gib,
      boolean plain,
      boolean unread,
      @Nullable Edit edit,
      Table.@Nullable Growth grew,
      @Nullable PlanFault stages) {}

  /** A model gains a parent, and a run bills so many times as much. */
  record Edit(double daysAgo, String joins, double times) {}

  enum PlanFault {
    SPILL,
    SKEW,
    EXPLODING_JOIN
  }

  /**
   * It has so many {@code views} on a weekday, and its tiles read the models that it explores. A
   * Look has one tile.
   */
  record Dashboard(int id, boolean look, String title, double views, List<String> explores) {}

  record Staff(
      List<String> teams, List<String> firstNames, List<String> lastNames, List<String> queries) {}

  /** An account, with the ids, labels and leading comment that its jobs carry. */
  record Client(
      String account,
      String project,
      String jobId,
      Map<String, String> labels,
      @Nullable String comment,
      List<Work> work) {}

  /**
   * Something that a client runs again and again.
   *
   * @param tasks a DAG's, with a statement each; otherwise several statements are a script
   * @param loads the dataset in which each task loads the table of its name
   * @param gib what each statement bills
   * @param reads tables that the SQL does not name
   * @param writes likewise
   * @param cancelled the share of its runs
   */
  record Work(
      String name,
      Schedule when,
      Map<String, String> labels,
      List<String> tasks,
      List<String> sql,
      @Nullable String loads,
      double gib,
      List<String> reads,
      @Nullable String writes,
      double cancelled) {}

  static Company load() {
    ObjectReader yaml = Json.yamlReader().with(DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY);
    try {
      return yaml.with(yaml.getConfig().with(PropertyNamingStrategies.KEBAB_CASE))
          .forType(Company.class)
          .readValue(BundledFiles.text("demo/company.yaml"));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
