package dev.querytab.ingest.importer;

import static dev.querytab.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.querytab.ingest.rows.AuditEntries;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.JobRows;
import dev.querytab.model.facts.Job;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A query bills 1 TiB, which costs $6.25 in the US. */
class AuditLogTest extends ImportTestBase {
  private static final String BILLED =
      """
      "queryStats": {"totalBilledBytes": "1099511627776", "referencedTables": ["projects/shop/datasets/d/tables/t"]}""";
  private static final String WHO =
      "\"authenticationInfo\": {\"principalEmail\": \"ann@example.com\"}";

  private static String event(String id, String statement, String stats, String error) {
    return """
        {"jobChange": {"after": "DONE", "job": {"jobName": "projects/shop/jobs/%s",
          "jobConfig": {"type": "QUERY", "labels": {"team": "growth"}, "queryConfig": {"query": "SELECT a FROM d.t", "statementType": "%s"}},
          "jobStatus": {"jobState": "DONE", "errorResult": {%s}},
          "jobStats": {"createTime": "2026-07-10T18:00:00Z", "endTime": "2026-07-10T18:00:20.5Z", %s}}}}"""
        .formatted(id, statement, error, stats);
  }

  private static String legacyEvent(String id, String statement) {
    return """
        {"jobCompletedEvent": {"job": {"jobName": {"projectId": "shop", "jobId": "%s", "location": "US"},
          "jobConfiguration": {"labels": [{"key": "team", "value": "growth"}], "load": null, "query": {"query": "SELECT a FROM d.t", "statementType": "%s"}},
          "jobStatus": {"state": "DONE", "error": {}},
          "jobStatistics": {"createTime": "2026-07-10T18:00:00Z", "endTime": "2026-07-10T18:00:20Z", "totalBilledBytes": "1099511627776",
            "referencedTables": [{"projectId": "shop", "datasetId": "d", "tableId": "t"}]}}}}"""
        .formatted(id, statement);
  }

  private static JsonNode entry(String field, String event) {
    return json(
        "{\"resource\": {\"labels\": {\"location\": \"US\"}}, \"protoPayload\": {%s, \"%s\": %s}}"
            .formatted(WHO, field, event));
  }

  private static JsonNode entry(String event) {
    return entry("metadata", event);
  }

  private static String query(String id) {
    return event(id, "SELECT", BILLED, "");
  }

  @Test
  void eachFormatFromEachPlace() {
    String sink =
        "{\"protopayload_auditlog\": {%s, \"metadataJson\": %s, \"servicedata_v1_bigquery\": %s}}";
    imported(
        cli.write(
            "saved.json",
            "[%s, %s, %s, %s]"
                .formatted(
                    "{\"logName\": \"projects/shop/logs/app\", \"textPayload\": \"hello\"}",
                    entry("{\"tableDataRead\": {\"jobName\": \"projects/shop/jobs/a\"}}"),
                    entry(query("a")),
                    entry("serviceData", legacyEvent("b", "SELECT")))),
        cli.ndjson(
            json(sink.formatted(WHO, TextNode.valueOf(query("c")), null)),
            json(sink.formatted(WHO, null, legacyEvent("d", "SELECT")))),
        cli.ndjson(
            json(
                """
                {"proto_payload": {"audit_log": {"authentication_info": {"principal_email": "ann@example.com"}, "metadata": %s}}}"""
                    .formatted(query("e")))),
        cli.write("reply.json", "{\"entries\": [%s]}".formatted(entry(query("f")))),
        cli.write(
            "explorer.csv",
            """
            logName,protoPayload.authenticationInfo.principalEmail,@after,@job.jobName,@job.jobConfig.type,@job.jobConfig.labels.team,@job.jobStats.endTime,@job.jobStats.queryStats.totalBilledBytes,@job.jobStats.queryStats.referencedTables
            x,ann@example.com,DONE,projects/shop/jobs/g,QUERY,growth,2026-07-10T18:00:20Z,1099511627776,"[""projects/shop/datasets/d/tables/t""]"
            x,ann@example.com,,,,,,,
            """
                .replace(",@", ",protoPayload.metadata.jobChange.")));

    // Seven jobs.
    assertThat(cli.costs("user")).isEqualTo(Map.of("ann@example.com", "43.75"));
    assertThat(cli.costs("label:team")).isEqualTo(Map.of("growth", "43.75"));
    assertThat(cli.costs("table")).isEqualTo(Map.of("shop.d.t", "43.75"));
  }

  @Test
  void aScriptAndItsStatementInBothFormatsCountOnce() {
    cli.load(
        entry(
            event(
                "child",
                "SELECT",
                BILLED + ", \"parentJobName\": \"projects/shop/jobs/parent\"",
                "")),
        entry("serviceData", legacyEvent("child", "SELECT")),
        entry(event("parent", "SCRIPT", BILLED + ", \"reservation\": \"unreserved\"", "")),
        entry("serviceData", legacyEvent("parent", "SCRIPT")));

    assertThat(cli.costs("statement")).isEqualTo(Map.of("SELECT", "6.25"));
  }

  @Test
  void howAJobEndedDecidesItsCost() {
    cli.load(
        entry(event("failed", "UPDATE", BILLED, "\"code\": 3, \"message\": \"No such column\"")),
        entry(event("cancelled", "MERGE", BILLED, "\"code\": 1")),
        entry(event("cached", "SELECT", "\"queryStats\": {\"cacheHit\": true}", "")),
        entry(event("free", "CREATE_VIEW", "\"queryStats\": {}", "")),
        entry(query("running").replace("DONE", "RUNNING")),
        entry(
            event(
                "reserved",
                "INSERT",
                BILLED
                    + ", \"totalSlotMs\": \"36000000\", \"reservation\": \"projects/admin/locations/US/reservations/etl\"",
                "")));

    // Ten slot hours at Enterprise's $0.06.
    assertThat(cli.costs("statement"))
        .isEqualTo(
            Map.of(
                "UPDATE",
                "0",
                "MERGE",
                "6.25",
                "SELECT",
                "0",
                "CREATE_VIEW",
                "0",
                "INSERT",
                "0.6"));
    assertThat(count(cli.total(), "unpriced_jobs")).isZero();
  }

  @Test
  void aReservationIsNamedAsInJobsAndACutTextIsNotKept() {
    String event =
        event(
                "a",
                "SELECT",
                "\"reservation\": \"projects/admin/locations/EU/reservations/etl\"",
                "")
            .replace("\"statementType\"", "\"queryTruncated\": true, \"statementType\"");

    Job job = JobRows.read(AuditEntries.rows(ExportRow.of(entry(event))).get(0));

    assertThat(job.reservation()).isEqualTo("admin:EU.etl");
    assertThat(job.query()).isNull();
  }

  @Test
  void aSinksEventMayBeAColumnOfItsOwn() {
    cli.load(
        json(
            "{\"principalEmail\": \"bo@example.com\", \"metadataJson\": %s}"
                .formatted(TextNode.valueOf(query("a")))));

    assertThat(cli.costs("user")).isEqualTo(Map.of("bo@example.com", "6.25"));
  }

  @Test
  void entriesSavedWithoutTheirBytesAreNotFree() {
    assertThat(assertRefused(cli.ndjson(entry(event("a", "SELECT", "\"totalSlotMs\": \"9\"", "")))))
        .contains("no totalBilledBytes");
  }

  @Test
  void aLogWithoutJobsIsNamed() {
    assertThat(assertRefused(cli.ndjson(entry("{\"tableDataRead\": {}}"))))
        .contains("without any finished BigQuery job");
  }
}
