package dev.querytab.ingest.rows;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.querytab.model.facts.Datasets;
import dev.querytab.model.facts.Edition;
import dev.querytab.model.facts.Job;
import dev.querytab.model.facts.JobOrSum;
import dev.querytab.model.facts.Location;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a row of a JOBS view. */
public final class JobRows {
  private static final Pattern RESERVATION =
      Pattern.compile("[^ ]+:([A-Za-z]+(?:-[a-z0-9]+)*)\\.[^.]+");

  /** How audit logs and the Reservation API name a reservation and a table. */
  private static final Pattern RESERVATION_PATH =
      Pattern.compile("projects/([^/]+)/locations/([^/]+)/reservations/([^/]+)");

  private static final Pattern TABLE_PATH =
      Pattern.compile("projects/([^/]+)/datasets/([^/]+)/[a-zA-Z]+/(.+)");

  private static final Pattern REASON = Pattern.compile("[a-zA-Z_]*");

  private JobRows() {}

  public static Job read(ExportRow row) {
    if (row.has(ExportColumn.SUMMED_JOBS)) {
      throw row.invalid(
          ExportColumn.SUMMED_JOBS, "marks hourly sums, which can be collected but not imported");
    }
    return job(row);
  }

  /** A row of job-sums.sql. */
  public static JobOrSum readWithSums(ExportRow row) {
    return new JobOrSum(
        job(row), row.count(ExportColumn.SUMMED_JOBS), row.isTrue(ExportColumn.HAS_CHILDREN));
  }

  private static Job job(ExportRow row) {
    String id = row.required(ExportColumn.JOB_ID);
    Instant createdAt = row.time(ExportColumn.CREATION_TIME);
    Instant startedAt = row.time(ExportColumn.START_TIME);
    Instant endedAt = row.time(ExportColumn.END_TIME);
    if (createdAt == null && startedAt == null && endedAt == null) {
      throw row.invalid(
          row.has(ExportColumn.CREATION_TIME) ? ExportColumn.CREATION_TIME : ExportColumn.END_TIME,
          "a job needs end_time or creation_time to have a day");
    }
    JsonNode error = row.nested(ExportColumn.ERROR_RESULT);
    String errorMessage =
        error.isObject()
            ? ExportRow.fieldText(error, "message")
            : row.text(ExportColumn.ERROR_MESSAGE);
    String statementType = row.upperCase(ExportColumn.STATEMENT_TYPE);
    return new Job(
        row.lowerCase(ExportColumn.PROJECT_ID),
        row.location(),
        id,
        row.text(ExportColumn.PARENT_JOB_ID),
        done(row, endedAt),
        createdAt,
        startedAt,
        endedAt,
        user(row),
        jobType(row, statementType),
        statementType,
        row.flag(ExportColumn.CACHE_HIT),
        row.count(ExportColumn.TOTAL_BYTES_BILLED),
        row.count(ExportColumn.TOTAL_BYTES_PROCESSED),
        row.count(ExportColumn.TOTAL_SLOT_MS),
        reservation(row),
        Optional.ofNullable(row.text(ExportColumn.EDITION))
            .flatMap(Edition::find)
            .map(Edition::name)
            .orElse(null),
        errorReason(row, error, errorMessage),
        errorMessage,
        labels(row),
        tablesRead(row),
        destination(row),
        row.exactText(ExportColumn.QUERY),
        new Job.Details(googleHash(row)));
  }

  /** A reservation serves only its own location, and has it in its name: admin:EU.etl. */
  public static Optional<String> locationOf(String reservation) {
    Matcher matcher = RESERVATION.matcher(reservation);
    return matcher.matches() ? Location.find(matcher.group(1)) : Optional.empty();
  }

  private static boolean done(ExportRow row, @Nullable Instant endedAt) {
    String state = row.upperCase(ExportColumn.STATE);
    if (state == null) {
      return endedAt != null || !row.has(ExportColumn.END_TIME);
    }
    return switch (state) {
      case "DONE" -> true;
      case "RUNNING", "PENDING" -> false;
      default ->
          throw row.invalid(
              ExportColumn.STATE, "\"" + state + "\" is not DONE, RUNNING or PENDING");
    };
  }

  /** Federated identities have a subject and no address. */
  private static @Nullable String user(ExportRow row) {
    String email = row.lowerCase(ExportColumn.USER_EMAIL);
    String subject = email == null ? row.lowerCase(ExportColumn.PRINCIPAL_SUBJECT) : null;
    return subject == null ? email : subject.replaceFirst("^(user|serviceaccount):", "");
  }

  private static @Nullable String jobType(ExportRow row, @Nullable String statementType) {
    String type = row.upperCase(ExportColumn.JOB_TYPE);
    if (type != null) {
      return type;
    }
    if (row.has(ExportColumn.JOB_TYPE)) {
      return Job.BACKGROUND;
    }
    return statementType == null ? null : "QUERY";
  }

  static @Nullable String reservation(ExportRow row) {
    String reservation = row.text(ExportColumn.RESERVATION_ID);
    if (reservation == null || reservation.equalsIgnoreCase("unreserved")) {
      return null;
    }
    if (reservation.equalsIgnoreCase("default-pipeline")) {
      return "default-pipeline";
    }
    return reservation.startsWith("projects/")
        ? RESERVATION_PATH.matcher(reservation).replaceFirst("$1:$2.$3")
        : reservation;
  }

  private static @Nullable String errorReason(
      ExportRow row, JsonNode error, @Nullable String message) {
    String reason =
        error.isTextual()
            ? error.asText().strip()
            : error.isObject()
                ? ExportRow.fieldText(error, "reason")
                : row.text(ExportColumn.ERROR_REASON);
    if (reason == null) {
      return message == null
          ? null
          : message.startsWith("Job execution was cancelled") ? "stopped" : "unknown";
    }
    if (!REASON.matcher(reason).matches()) {
      throw row.invalid(
          error.isMissingNode() ? ExportColumn.ERROR_REASON : ExportColumn.ERROR_RESULT,
          "holds no reason such as invalidQuery or stopped, which decides whether the job is billed");
    }
    return reason.equalsIgnoreCase("stopped") ? "stopped" : reason;
  }

  /** A list of key and value records as in the view, or one object as in the REST API. */
  private static @Nullable Map<String, String> labels(ExportRow row) {
    JsonNode labels = row.nested(ExportColumn.LABELS);
    if (labels.isMissingNode()) {
      return null;
    }
    Map<String, String> byKey = new TreeMap<>();
    if (labels.isObject()) {
      labels.properties().forEach(label -> byKey.put(label.getKey(), label.getValue().asText("")));
    } else if (labels.isArray()) {
      for (JsonNode label : labels) {
        String key = ExportRow.fieldText(label, "key");
        if (key == null) {
          throw row.invalid(ExportColumn.LABELS, "has a label without a key");
        }
        byKey.put(key, requireNonNullElse(ExportRow.fieldText(label, "value"), ""));
      }
    } else {
      throw row.invalid(
          ExportColumn.LABELS,
          "is not a list of keys and values; export it with TO_JSON_STRING(labels)");
    }
    return new LinkedHashMap<>(byKey);
  }

  private static @Nullable List<String> tablesRead(ExportRow row) {
    JsonNode tables = row.nested(ExportColumn.REFERENCED_TABLES);
    if (tables.isMissingNode()) {
      return null;
    }
    if (!tables.isArray()) {
      throw row.invalid(
          ExportColumn.REFERENCED_TABLES,
          "is not a list of tables; export it with TO_JSON_STRING(referenced_tables)");
    }
    Set<String> names = new TreeSet<>();
    for (JsonNode table : tables) {
      String name = tableName(table);
      if (name == null) {
        throw row.invalid(
            ExportColumn.REFERENCED_TABLES,
            "has a table without project_id, dataset_id and table_id");
      }
      names.add(
          isTemporary(name)
              ? name.substring(0, name.lastIndexOf('.', name.lastIndexOf('.') - 1))
                  + Datasets.TEMPORARY_TABLES
              : name);
    }
    return List.copyOf(names);
  }

  private static @Nullable String destination(ExportRow row) {
    String name =
        row.has(ExportColumn.DESTINATION_NAME)
            ? tableName(
                row.text(ExportColumn.DESTINATION_PROJECT),
                row.text(ExportColumn.DESTINATION_DATASET),
                row.text(ExportColumn.DESTINATION_NAME))
            : tableName(row.nested(ExportColumn.DESTINATION_TABLE));
    return name == null || isTemporary(name) ? null : name;
  }

  private static boolean isTemporary(String table) {
    int tableDot = table.lastIndexOf('.');
    int datasetDot = table.lastIndexOf('.', tableDot - 1);
    return datasetDot > 0 && Datasets.isTemporary(table.substring(datasetDot + 1, tableDot));
  }

  static @Nullable String tableName(JsonNode table) {
    if (table.isTextual()) {
      Matcher path = TABLE_PATH.matcher(table.asText());
      return path.matches()
          ? tableName(path.group(1), path.group(2), path.group(3))
          : table.asText();
    }
    return tableName(
        ExportRow.fieldText(table, "project_id"),
        ExportRow.fieldText(table, "dataset_id"),
        ExportRow.fieldText(table, "table_id"));
  }

  /** A write to one partition, orders$20260731, is a write to the table. */
  static @Nullable String tableName(
      @Nullable String project, @Nullable String dataset, @Nullable String table) {
    if (project == null || dataset == null || table == null) {
      return null;
    }
    int decorator = table.indexOf('$');
    return project + "." + dataset + "." + (decorator < 0 ? table : table.substring(0, decorator));
  }

  private static @Nullable String googleHash(ExportRow row) {
    String flat = row.text(ExportColumn.QUERY_HASH);
    return flat != null
        ? flat
        : ExportRow.fieldText(
            ExportRow.field(row.nested(ExportColumn.QUERY_INFO), "query_hashes"),
            "normalized_literals");
  }
}
