package dev.querytab.ingest.rows;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Lists;
import java.util.List;

/** Lays a REST Job resource out as a row of the JOBS view, so that one reader serves both. */
public final class RestJobs extends NestedJob {
  private static final List<String> JOB_TYPES = List.of("query", "load", "extract", "copy");

  private RestJobs(JsonNode resource) {
    super(resource);
  }

  public static boolean isResourceOrList(ExportRow row) {
    return row.has(ExportColumn.JOB_REFERENCE) || row.has(ExportColumn.JOBS);
  }

  /** One row for a Job, and one for each job of a jobs.list reply. */
  public static List<ExportRow> rows(ExportRow source) {
    if (source.has(ExportColumn.JOBS)) {
      return Lists.newArrayList(source.nested(ExportColumn.JOBS)).stream()
          .map(job -> row(ExportRow.of(job)))
          .toList();
    }
    return List.of(row(source));
  }

  private static ExportRow row(ExportRow source) {
    ObjectNode resource = JsonNodeFactory.instance.objectNode();
    resource.set("jobReference", source.nested(ExportColumn.JOB_REFERENCE));
    resource.set("configuration", source.nested(ExportColumn.CONFIGURATION));
    resource.set("statistics", source.nested(ExportColumn.STATISTICS));
    resource.set("status", source.nested(ExportColumn.STATUS));
    resource.set("state", source.nested(ExportColumn.STATE));
    resource.set("errorResult", source.nested(ExportColumn.ERROR_RESULT));
    resource.set("user_email", source.nested(ExportColumn.USER_EMAIL));
    resource.set("principal_subject", source.nested(ExportColumn.PRINCIPAL_SUBJECT));
    return new RestJobs(resource).layOut();
  }

  private ExportRow layOut() {
    row.put(ExportColumn.JOB_ID, "jobReference.jobId", at("jobReference.jobId"));
    take(ExportColumn.PROJECT_ID, "jobReference.projectId");
    take(ExportColumn.LOCATION, "jobReference.location");
    take(ExportColumn.STATE, "status.state", "state");
    take(ExportColumn.ERROR_RESULT, "status.errorResult", "errorResult");
    take(ExportColumn.USER_EMAIL, "user_email");
    take(ExportColumn.PRINCIPAL_SUBJECT, "principal_subject");
    take(ExportColumn.PARENT_JOB_ID, "statistics.parentJobId");
    take(ExportColumn.CREATION_TIME, "statistics.creationTime");
    take(ExportColumn.START_TIME, "statistics.startTime");
    take(ExportColumn.END_TIME, "statistics.endTime");
    take(ExportColumn.STATEMENT_TYPE, "statistics.query.statementType");
    take(ExportColumn.CACHE_HIT, "statistics.query.cacheHit");
    take(ExportColumn.TOTAL_BYTES_BILLED, "statistics.query.totalBytesBilled");
    take(
        ExportColumn.TOTAL_BYTES_PROCESSED,
        "statistics.query.totalBytesProcessed",
        "statistics.totalBytesProcessed");
    take(ExportColumn.TOTAL_SLOT_MS, "statistics.totalSlotMs", "statistics.query.totalSlotMs");
    takeReservation("statistics.reservation_id", "statistics.reservationUsage");
    take(ExportColumn.EDITION, "statistics.edition");
    take(ExportColumn.REFERENCED_TABLES, "statistics.query.referencedTables");
    take(ExportColumn.QUERY_INFO, "statistics.query.queryInfo");
    take(ExportColumn.JOB_STAGES, "statistics.query.queryPlan");
    take(ExportColumn.QUERY, "configuration.query.query");
    take(ExportColumn.LABELS, "configuration.labels");
    take(
        ExportColumn.DESTINATION_TABLE,
        "configuration.query.destinationTable",
        "statistics.query.ddlTargetTable",
        "configuration.load.destinationTable",
        "configuration.copy.destinationTable");
    if (at("configuration").isObject()) {
      assume(ExportColumn.LABELS, JsonNodeFactory.instance.objectNode());
    }
    // configuration.jobType can be absent or UNKNOWN; which section is filled in always tells.
    for (String type : JOB_TYPES) {
      if (at("configuration." + type).isObject()
          || at("statistics." + type).isObject()
          || at("configuration.jobType").asText().equalsIgnoreCase(type)) {
        row.put(ExportColumn.JOB_TYPE, "configuration.jobType", TextNode.valueOf(type));
      }
    }
    return row;
  }
}
