package dev.querytab.ingest.rows;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Lists;
import java.util.List;

/** Converts a REST Job resource to a row of the JOBS view, by the paths in {@link ExportColumn}. */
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
    for (ExportColumn column : ExportColumn.values()) {
      take(column, column.restPaths());
    }
    assumeReservation("statistics.reservationUsage");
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
