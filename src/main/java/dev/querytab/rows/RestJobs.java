package dev.querytab.rows;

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

  public static boolean isResourceOrList(Row row) {
    return row.has(Column.JOB_REFERENCE) || row.has(Column.JOBS);
  }

  /** One row for a Job, and one for each job of a jobs.list reply. */
  public static List<Row> rows(Row source) {
    if (source.has(Column.JOBS)) {
      return Lists.newArrayList(source.nested(Column.JOBS)).stream()
          .map(job -> row(Row.of(job)))
          .toList();
    }
    return List.of(row(source));
  }

  private static Row row(Row source) {
    ObjectNode resource = JsonNodeFactory.instance.objectNode();
    resource.set("jobReference", source.nested(Column.JOB_REFERENCE));
    resource.set("configuration", source.nested(Column.CONFIGURATION));
    resource.set("statistics", source.nested(Column.STATISTICS));
    resource.set("status", source.nested(Column.STATUS));
    resource.set("state", source.nested(Column.STATE));
    resource.set("errorResult", source.nested(Column.ERROR_RESULT));
    resource.set("user_email", source.nested(Column.USER_EMAIL));
    resource.set("principal_subject", source.nested(Column.PRINCIPAL_SUBJECT));
    return new RestJobs(resource).layOut();
  }

  private Row layOut() {
    row.put(Column.JOB_ID, "jobReference.jobId", at("jobReference.jobId"));
    take(Column.PROJECT_ID, "jobReference.projectId");
    take(Column.LOCATION, "jobReference.location");
    take(Column.STATE, "status.state", "state");
    take(Column.ERROR_RESULT, "status.errorResult", "errorResult");
    take(Column.USER_EMAIL, "user_email");
    take(Column.PRINCIPAL_SUBJECT, "principal_subject");
    take(Column.PARENT_JOB_ID, "statistics.parentJobId");
    take(Column.CREATION_TIME, "statistics.creationTime");
    take(Column.START_TIME, "statistics.startTime");
    take(Column.END_TIME, "statistics.endTime");
    take(Column.STATEMENT_TYPE, "statistics.query.statementType");
    take(Column.CACHE_HIT, "statistics.query.cacheHit");
    take(Column.TOTAL_BYTES_BILLED, "statistics.query.totalBytesBilled");
    take(
        Column.TOTAL_BYTES_PROCESSED,
        "statistics.query.totalBytesProcessed",
        "statistics.totalBytesProcessed");
    take(Column.TOTAL_SLOT_MS, "statistics.totalSlotMs", "statistics.query.totalSlotMs");
    takeReservation("statistics.reservation_id", "statistics.reservationUsage");
    take(Column.EDITION, "statistics.edition");
    take(Column.REFERENCED_TABLES, "statistics.query.referencedTables");
    take(Column.QUERY_INFO, "statistics.query.queryInfo");
    take(Column.JOB_STAGES, "statistics.query.queryPlan");
    take(Column.QUERY, "configuration.query.query");
    take(Column.LABELS, "configuration.labels");
    take(
        Column.DESTINATION_TABLE,
        "configuration.query.destinationTable",
        "statistics.query.ddlTargetTable",
        "configuration.load.destinationTable",
        "configuration.copy.destinationTable");
    if (at("configuration").isObject()) {
      assume(Column.LABELS, JsonNodeFactory.instance.objectNode());
    }
    // configuration.jobType can be absent or UNKNOWN; which section is filled in always tells.
    for (String type : JOB_TYPES) {
      if (at("configuration." + type).isObject()
          || at("statistics." + type).isObject()
          || at("configuration.jobType").asText().equalsIgnoreCase(type)) {
        row.put(Column.JOB_TYPE, "configuration.jobType", TextNode.valueOf(type));
      }
    }
    return row;
  }
}
