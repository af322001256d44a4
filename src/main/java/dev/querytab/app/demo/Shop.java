package dev.querytab.app.demo;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.format.Json;
import dev.querytab.model.input.BundledFiles;
import java.io.UncheckedIOException;
import java.time.DayOfWeek;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The shop as demo/shop.yaml describes it; that file explains the fields. */
record Shop(List<Client> clients, List<Dataset> datasets) {
  /** The project that holds the tables. */
  static final String WAREHOUSE = "demo-shop-data";

  /** A tool or a group of people, with the ids, labels and comment that its jobs carry. */
  record Client(
      List<String> users,
      String project,
      String jobId,
      Map<String, String> labels,
      @Nullable String comment,
      double failures,
      boolean reserved,
      List<Work> work) {}

  /** Something that a client runs again and again. */
  record Work(
      String name,
      @Nullable String sql,
      List<String> script,
      @Nullable String writes,
      Map<String, String> labels,
      double mib,
      int everyMinutes,
      @Nullable Double atHour,
      @Nullable DayOfWeek on,
      int perWeekday,
      @Nullable Double startsDaysAgo,
      @Nullable Double stopsDaysAgo,
      @Nullable Change change,
      boolean rowSecurity,
      double cancelled,
      int slots,
      List<String> reads,
      @Nullable Stages stages) {}

  /** What is wrong in the plan of a piece of work. */
  enum Stages {
    SPILL,
    SKEW,
    EXPLODING_JOIN
  }

  /** From some day on, the work reads more, runs more often, or has a comment that varies. */
  record Change(double daysAgo, double heavier, double oftener, @Nullable String comment) {}

  record Dataset(String name, BillingModel model, List<Table> tables) {}

  record Table(
      String name,
      double gib,
      double compression,
      double longTerm,
      double rewritten,
      double monthEndRewritten,
      @Nullable String type,
      int idleDays,
      int shards,
      double streamedGib,
      List<String> columns,
      @Nullable String partition,
      List<String> cluster) {}

  static Shop load() {
    ObjectReader yaml = Json.yamlReader();
    try {
      return yaml.with(yaml.getConfig().with(PropertyNamingStrategies.KEBAB_CASE))
          .forType(Shop.class)
          .readValue(BundledFiles.text("demo/shop.yaml"));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
