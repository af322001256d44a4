package dev.querytab.ingest.rows;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Lists;
import dev.querytab.model.input.InputException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the finished jobs in BigQuery's audit log. An entry is in the current format
 * (BigQueryAuditMetadata) or the legacy one (AuditData), and may have been saved from Cloud
 * Logging, from a sink's table or from Log Analytics.
 */
public final class AuditEntries extends NestedJob {
  private static final Pattern JOB_NAME =
      Pattern.compile("projects/([^/]+)/(?:locations/[^/]+/)?jobs/([^/]+)");

  /** By the section of a job's configuration that is filled in. */
  private static final Map<String, String> JOB_TYPES =
      Map.of("query", "QUERY", "load", "LOAD", "extract", "EXTRACT", "tableCopy", "COPY");

  /** The log's own words for the types. */
  private static final Map<String, String> TYPE_NAMES =
      Map.of("QUERY", "QUERY", "IMPORT", "LOAD", "EXPORT", "EXTRACT", "COPY", "COPY");

  /** The log has a gRPC status code where JOBS has a reason. */
  private static final Map<Integer, String> REASONS =
      Map.of(1, "stopped", 5, "notFound", 7, "accessDenied");

  private AuditEntries(JsonNode job) {
    super(job);
  }

  public static boolean isLog(Set<ExportColumn> columns) {
    return !columns.contains(ExportColumn.JOB_ID)
        && !Collections.disjoint(
            columns,
            List.of(
                ExportColumn.PROTO_PAYLOAD,
                ExportColumn.METADATA_JSON,
                ExportColumn.LOG_NAME,
                ExportColumn.ENTRIES));
  }

  /** The jobs in an entry, or in an entries.list reply. Most entries are other events. */
  public static List<ExportRow> rows(ExportRow source) {
    Stream<ExportRow> entries =
        source.has(ExportColumn.ENTRIES)
            ? Lists.newArrayList(source.nested(ExportColumn.ENTRIES)).stream().map(ExportRow::of)
            : Stream.of(source);
    return entries.flatMap(entry -> finishedJob(entry).stream()).toList();
  }

  private static Optional<ExportRow> finishedJob(ExportRow entry) {
    JsonNode whole = entry.nested(ExportColumn.PROTO_PAYLOAD);
    JsonNode payload = record(whole, "auditLog").orElse(whole);
    Optional<ExportRow> job =
        record(payload, "metadata", "metadataJson")
            .or(() -> Optional.of(entry.nested(ExportColumn.METADATA_JSON)))
            .flatMap(AuditEntries::currentJob)
            .or(() -> legacyJob(payload));
    job.ifPresent(row -> addEnvelope(row, entry, payload));
    return job;
  }

  /** A job that ends at once may be logged only as inserted. */
  private static Optional<ExportRow> currentJob(JsonNode event) {
    return record(event, "jobChange.job", "jobInsertion.job")
        .filter(
            job ->
                at(event, "jobChange.after").asText().equals("DONE")
                    || at(job, "jobStatus.jobState").asText().equals("DONE"))
        .map(job -> new AuditEntries(job).current());
  }

  private static Optional<ExportRow> legacyJob(JsonNode payload) {
    return record(payload, "serviceData", "servicedata_v1_bigquery")
        .flatMap(event -> record(event, "jobCompletedEvent.job"))
        .filter(job -> !isTrue(at(job, "jobConfiguration.dryRun")))
        .map(job -> new AuditEntries(job).legacy());
  }

  private static void addEnvelope(ExportRow row, ExportRow entry, JsonNode payload) {
    row.put(
        ExportColumn.USER_EMAIL,
        "principalEmail",
        entry.has(ExportColumn.USER_EMAIL)
            ? entry.nested(ExportColumn.USER_EMAIL)
            : at(payload, "authenticationInfo.principalEmail"));
    row.put(
        ExportColumn.PRINCIPAL_SUBJECT,
        "principalSubject",
        at(payload, "authenticationInfo.principalSubject"));
    if (row.text(ExportColumn.LOCATION) == null) {
      JsonNode location =
          entry.has(ExportColumn.RESOURCE_LOCATION)
              ? entry.nested(ExportColumn.RESOURCE_LOCATION)
              : at(entry.nested(ExportColumn.RESOURCE), "labels.location");
      if (!location.asText().equals("global")) {
        row.put(ExportColumn.LOCATION, "resource.labels.location", location);
      }
    }
  }

  private ExportRow current() {
    Matcher name = jobName("jobName");
    row.put(ExportColumn.PROJECT_ID, "jobName", TextNode.valueOf(name.group(1)));
    row.put(ExportColumn.JOB_ID, "jobName", TextNode.valueOf(name.group(2)));
    row.put(
        ExportColumn.PARENT_JOB_ID,
        "jobStats.parentJobName",
        ExportRow.isNull(at("jobStats.parentJobName"))
            ? NullNode.getInstance()
            : TextNode.valueOf(jobName("jobStats.parentJobName").group(2)));
    Optional.ofNullable(TYPE_NAMES.get(at("jobConfig.type").asText()))
        .ifPresent(type -> assume(ExportColumn.JOB_TYPE, TextNode.valueOf(type)));
    layOut("jobConfig", "Config", "jobStats", "jobStats.queryStats", "jobStatus.errorResult");
    if (isQuery()) {
      take(ExportColumn.CACHE_HIT, "jobStats.queryStats.cacheHit");
      assume(ExportColumn.CACHE_HIT, BooleanNode.FALSE);
    }
    return row;
  }

  private ExportRow legacy() {
    take(ExportColumn.PROJECT_ID, "jobName.projectId");
    take(ExportColumn.JOB_ID, "jobName.jobId");
    take(ExportColumn.LOCATION, "jobName.location");
    layOut("jobConfiguration", "", "jobStatistics", "jobStatistics", "jobStatus.error");
    return row;
  }

  /** Reads the fields that both formats have. The suffix ends the name of each section. */
  private void layOut(String config, String suffix, String stats, String queryStats, String error) {
    JOB_TYPES.forEach(
        (section, type) -> {
          String path = config + "." + section + suffix;
          if (at(path).isObject()) {
            assume(ExportColumn.JOB_TYPE, TextNode.valueOf(type));
            take(ExportColumn.DESTINATION_TABLE, path + ".destinationTable");
          }
        });
    String query = config + ".query" + suffix;
    // The start of a text would pass for all of it, in fingerprints and in rewritten queries.
    if (!isTrue(at(query + ".queryTruncated"))) {
      take(ExportColumn.QUERY, query + ".query");
    }
    if (!at(query + ".statementType").asText().endsWith("UNSPECIFIED")) {
      take(ExportColumn.STATEMENT_TYPE, query + ".statementType");
    }
    take(ExportColumn.LABELS, config + ".labels");
    take(ExportColumn.CREATION_TIME, stats + ".createTime");
    take(ExportColumn.START_TIME, stats + ".startTime");
    take(ExportColumn.END_TIME, stats + ".endTime");
    take(ExportColumn.TOTAL_SLOT_MS, stats + ".totalSlotMs");
    take(ExportColumn.RESERVATION_ID, stats + ".reservation");
    assumeReservation(stats + ".reservationUsage");
    take(ExportColumn.TOTAL_BYTES_BILLED, queryStats + ".totalBilledBytes");
    take(ExportColumn.TOTAL_BYTES_PROCESSED, queryStats + ".totalProcessedBytes");
    take(ExportColumn.REFERENCED_TABLES, queryStats + ".referencedTables");
    take(ExportColumn.ERROR_MESSAGE, error + ".message");
    int code = at(error + ".code").asInt();
    if (REASONS.containsKey(code) || (code != 0 && !row.has(ExportColumn.ERROR_MESSAGE))) {
      assume(ExportColumn.ERROR_REASON, TextNode.valueOf(REASONS.getOrDefault(code, "unknown")));
    }

    // The log leaves out zeros and empty lists.
    assume(ExportColumn.STATE, TextNode.valueOf("DONE"));
    assume(ExportColumn.LABELS, JsonNodeFactory.instance.objectNode());
    if (isQuery()) {
      assume(ExportColumn.TOTAL_BYTES_BILLED, IntNode.valueOf(0));
    }
  }

  private boolean isQuery() {
    return row.holds(ExportColumn.JOB_TYPE, "QUERY");
  }

  private Matcher jobName(String path) {
    Matcher name = JOB_NAME.matcher(at(path).asText());
    if (!name.matches()) {
      throw new InputException("column " + path + ": is not a name such as projects/P/jobs/J");
    }
    return name;
  }

  private static boolean isTrue(JsonNode value) {
    return value.asText().equalsIgnoreCase("true");
  }

  /** The record at the first path that holds one, perhaps as JSON text. */
  private static Optional<JsonNode> record(JsonNode records, String... paths) {
    return Stream.of(paths)
        .map(path -> nested(records, path))
        .filter(JsonNode::isObject)
        .findFirst();
  }
}
