package dev.querytab.ingest.collect;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.querytab.Fixtures;
import dev.querytab.model.input.BundledFiles;
import dev.querytab.store.DuckDb;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The SQL side of the BigQuery stand-in: views as DuckDB tables, and translated queries run on
 * them.
 */
public final class StandInWarehouse implements AutoCloseable {
  public static final String CALLER = "me@example.com";

  /** The project, the location or else the dataset, and the view. */
  static final Pattern VIEW =
      Pattern.compile("(?:`([^`]+)`\\.)?`(?:region-)?([^`]+)`\\.INFORMATION_SCHEMA\\.(\\w+)");

  /** The billing export, which is a table and not a view. */
  static final Pattern EXPORT = Pattern.compile("`([^`]+)\\.\\w+\\.(gcp_billing_export\\w+)`");

  /** What the collector puts around a view that lacks columns, once the view has its number. */
  private static final Pattern WITH_NULLS =
      Pattern.compile("\\((SELECT \\*[^\\n]*? AS \\w+) FROM (view_\\d+)\\)");

  /** A result in the REST API's own form. */
  record Result(ArrayNode fields, List<ObjectNode> rows) {}

  private final JsonNode translations =
      Fixtures.json(BundledFiles.text("stand-in/translations.json"));
  private final Connection duckdb;
  private final List<Map.Entry<String, String>> lacking = new CopyOnWriteArrayList<>();

  StandInWarehouse() throws SQLException {
    duckdb = DuckDb.connect("", "512MB", false);
    execute("SET TimeZone = 'UTC';" + BundledFiles.text("stand-in/views.sql"));
  }

  /** A job replaces an earlier one of the same id, as its row in the view does. */
  public void addJobs(Object... rows) {
    for (Object row : rows) {
      JsonNode job = Fixtures.json(row.toString());
      execute(
          "DELETE FROM jobs WHERE job_id = '%s' AND project_id = '%s'"
              .formatted(job.get("job_id").asText(), job.get("project_id").asText()));
    }
    insert("jobs", rows);
  }

  public void addTables(Fixtures.Export... rows) {
    insert("table_storage", (Object[]) rows);
    for (Fixtures.Export row : rows) {
      ObjectNode table = row.node();
      if (table.get("storage_billing_model").asText().equals("PHYSICAL")) {
        execute(
            "INSERT INTO schemata_options VALUES (%s, %s, %s, 'storage_billing_model', 'STRING', '\"PHYSICAL\"')"
                .formatted(
                    quoted(table, "location"),
                    quoted(table, "project_id"),
                    quoted(table, "table_schema")));
      }
      execute(
          "INSERT INTO schemata_options VALUES (%s, %s, %s, 'description', 'STRING', '\"PHYSICAL\"')"
              .formatted(
                  quoted(table, "location"),
                  quoted(table, "project_id"),
                  quoted(table, "table_schema")));
    }
  }

  /** Takes a column, or a field such as query_info.query_hashes, from one of the tables. */
  public void lack(String table, String column) {
    execute("ALTER TABLE " + table + " DROP COLUMN " + column);
    lacking.add(Map.entry(table, column));
  }

  /** Adds rows in the US to one of the tables in views.sql. */
  public void addRows(String table, Fixtures.Export... rows) {
    insert(table, Stream.of(rows).map(row -> row.with("location", "US")).toArray());
  }

  private static String quoted(JsonNode row, String column) {
    return "'" + row.get(column).asText() + "'";
  }

  public void insert(String table, Object... rows) {
    String json =
        Stream.of(rows)
            .map(Object::toString)
            .collect(Collectors.joining(",", "[", "]"))
            .replace("'", "''");
    ObjectNode structure = JsonNodeFactory.instance.objectNode();
    query("SELECT column_name, column_type FROM (DESCRIBE " + table + ")")
        .rows()
        .forEach(column -> structure.set(column.at("/f/0/v").asText(), column.at("/f/1/v")));
    execute(
        "INSERT INTO "
            + table
            + " SELECT r.* FROM (SELECT unnest(from_json('"
            + json
            + "', '["
            + structure
            + "]')) AS r)");
  }

  public synchronized void execute(String sql) {
    try (Statement statement = duckdb.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  List<String> locations(String project) {
    return query("SELECT DISTINCT location FROM table_storage WHERE project_id = '" + project + "'")
        .rows()
        .stream()
        .map(row -> row.at("/f/0/v").asText())
        .toList();
  }

  /** Runs the translation of exactly this GoogleSQL; other SQL is an error. */
  Result run(String googleSql, String defaultProject, JsonNode parameters) {
    List<String> views = new ArrayList<>();
    String general =
        VIEW.matcher(googleSql.replaceAll("(?m)^ *--.*\\n", ""))
            .replaceAll(
                view -> {
                  views.add(
                      "view_"
                          + (views.size() + 1)
                          + " AS ("
                          + view(
                              requireNonNullElse(view.group(1), defaultProject),
                              view.group(2),
                              view.group(3))
                          + ")");
                  return "view_" + views.size();
                });
    Matcher export = EXPORT.matcher(general);
    if (export.find()) {
      views.add(
          "view_1 AS (SELECT * "
              + (export.group(2).contains("_resource_") ? "" : "EXCLUDE (resource)")
              + " FROM billing_export)");
      general = export.replaceFirst("view_1");
    }
    Map<String, String> withNulls = new HashMap<>();
    general =
        WITH_NULLS
            .matcher(general)
            .replaceAll(
                subquery -> {
                  withNulls.put(subquery.group(2), inDuckDb(subquery.group(1)));
                  return subquery.group(2);
                });
    views.replaceAll(
        view -> {
          String name = view.substring(0, view.indexOf(' '));
          return withNulls.containsKey(name)
              ? name
                  + " AS ("
                  + withNulls.get(name)
                  + " FROM "
                  + view.substring(view.indexOf('('))
                  + ")"
              : view;
        });
    JsonNode translation = translations.get(general.strip().replaceAll("\\s+", " "));
    if (translation == null) {
      throw new IllegalStateException(
          "No translation; run .ci/translate_queries.py. The query: " + general);
    }
    Map<String, String> values =
        new HashMap<>(Map.of("project_id", literal(TextNode.valueOf(defaultProject))));
    for (JsonNode parameter : parameters) {
      JsonNode value = parameter.get("parameterValue");
      values.put(
          parameter.get("name").asText(),
          switch (parameter.at("/parameterType/type").asText()) {
            case "TIMESTAMP" -> "(TIMESTAMPTZ " + literal(value.get("value")) + ")";
            case "STRING" -> literal(value.get("value"));
            case "INT64" -> "CAST(" + literal(value.get("value")) + " AS BIGINT)";
            case "ARRAY" ->
                value
                    .get("arrayValues")
                    .valueStream()
                    .map(item -> literal(item.get("value")))
                    .toList()
                    .toString();
            default -> throw new IllegalStateException("The stand-in cannot bind " + parameter);
          });
    }
    String sql =
        Pattern.compile("\\$(\\w+)")
            .matcher(translation.asText())
            .replaceAll(name -> Matcher.quoteReplacement(values.get(name.group(1))));
    try {
      return query("WITH " + String.join(", ", views) + " FROM (" + sql + ")");
    } catch (IllegalStateException e) {
      throw lacking.stream()
          .filter(lack -> views.toString().matches("(?is).*FROM " + lack.getKey() + "\\b.*"))
          .flatMap(lack -> complaint(googleSql, lack.getValue()).stream())
          .findFirst()
          .map(IllegalStateException::new)
          .orElse(e);
    }
  }

  private static String inDuckDb(String select) {
    String translated = select.replace("EXCEPT", "EXCLUDE").replace("FLOAT64", "DOUBLE");
    while (translated.contains("<")) {
      translated =
          translated
              .replaceAll("STRUCT<([^<>]*)>", "STRUCT($1)")
              .replaceAll("ARRAY<([^<>]*)>", "$1[]");
    }
    return translated;
  }

  /** BigQuery's words, if the query asks for this column and does not supply it. */
  private static Optional<String> complaint(String sql, String path) {
    List<String> names = Splitter.on('.').splitToList(path);
    String name = Iterables.getLast(names);
    Matcher use = Pattern.compile("(?:(\\w+)\\.)?\\b" + name + "\\b").matcher(sql);
    if (!use.find()
        || Pattern.compile("CAST\\(NULL AS [^()]*\\) AS " + names.get(0) + "\\b")
            .matcher(sql)
            .find()) {
      return Optional.empty();
    }
    return Optional.of(
        (names.size() > 1
                ? "Field name " + name + " does not exist in STRUCT<other STRING>"
                : use.group(1) != null
                    ? "Name " + name + " not found inside " + use.group(1)
                    : "Unrecognized name: " + name)
            + " at [1:1]");
  }

  private static String literal(JsonNode text) {
    return "'" + text.asText().replace("'", "''") + "'";
  }

  private static String view(String project, String location, String name) {
    String here = " WHERE lower(location) = '" + location + "'";
    String own = here + " AND project_id = '" + project + "'";
    return switch (name) {
      case "JOBS_BY_PROJECT" -> "SELECT * EXCLUDE (location) FROM jobs" + own;
      case "JOBS_BY_USER" ->
          "SELECT * EXCLUDE (location) FROM jobs" + own + " AND user_email = '" + CALLER + "'";
      case "JOBS_BY_ORGANIZATION" ->
          "SELECT COLUMNS(lambda c: c NOT IN ('location', 'query')) FROM jobs" + here;
      case "TABLE_STORAGE" -> "SELECT * EXCLUDE (location) FROM table_storage" + own;
      case "TABLE_STORAGE_BY_ORGANIZATION" ->
          "SELECT * EXCLUDE (location) FROM table_storage" + here;
      case "SCHEMATA_OPTIONS" ->
          "SELECT * EXCLUDE (location) FROM schemata_options"
              + here
              + " AND catalog_name = '"
              + project
              + "'";
      case "TABLES" ->
          "SELECT project_id AS table_catalog, table_schema, table_name, table_type FROM table_storage"
              + own
              + " AND NOT deleted";
      case "COLUMNS", "TABLE_OPTIONS" ->
          "SELECT * EXCLUDE (location) FROM "
              + name
              + here
              + " AND table_catalog = '"
              + project
              + "'";
      case "TABLE_STORAGE_USAGE_TIMELINE_BY_ORGANIZATION" ->
          "SELECT * EXCLUDE (location) FROM table_storage_usage_timeline" + here;
      case "JOBS_TIMELINE_BY_PROJECT" -> "SELECT * EXCLUDE (location) FROM jobs_timeline" + own;
      case "JOBS_TIMELINE_BY_ORGANIZATION" ->
          "SELECT * EXCLUDE (location) FROM jobs_timeline" + here;
      case "STREAMING_TIMELINE",
          "WRITE_API_TIMELINE",
          "RESERVATIONS_TIMELINE",
          "CAPACITY_COMMITMENT_CHANGES",
          "TABLE_STORAGE_USAGE_TIMELINE" ->
          "SELECT * EXCLUDE (location) FROM " + name + own;
      case "PARTITIONS" ->
          "FROM partitions WHERE table_catalog = '"
              + project
              + "' AND table_schema = '"
              + location
              + "'";
      default -> throw new IllegalStateException("No such view: " + name);
    };
  }

  private synchronized Result query(String sql) {
    try (Statement statement = duckdb.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      ResultSetMetaData columns = result.getMetaData();
      ArrayNode fields = JsonNodeFactory.instance.arrayNode();
      for (int index = 1; index <= columns.getColumnCount(); index++) {
        fields
            .addObject()
            .put("name", columns.getColumnName(index))
            .put("type", type(columns.getColumnTypeName(index)))
            .put("mode", "NULLABLE");
      }
      List<ObjectNode> rows = new ArrayList<>();
      while (result.next()) {
        ObjectNode row = JsonNodeFactory.instance.objectNode();
        ArrayNode cells = row.putArray("f");
        for (int index = 1; index <= fields.size(); index++) {
          cells.addObject().put("v", result.getString(index));
        }
        rows.add(row);
      }
      return new Result(fields, rows);
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  private static String type(String duckdbType) {
    return switch (duckdbType) {
      case "VARCHAR", "JSON" -> "STRING";
      case "BIGINT", "HUGEINT" -> "INTEGER";
      case "BOOLEAN", "DATE" -> duckdbType;
      case "DOUBLE" -> "FLOAT";
      case "DECIMAL(38,9)" -> "NUMERIC";
      default -> throw new IllegalStateException("The stand-in cannot encode " + duckdbType);
    };
  }

  @Override
  public void close() throws SQLException {
    duckdb.close();
  }
}
