package dev.querytab.ingest.rows;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Iterables;
import dev.querytab.model.facts.Job;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts jobs together again after an UNNEST, or pandas' explode, has given each of their tables or
 * labels a row. Every row gets all that its job's rows have shown so far, so the last is whole.
 */
public final class UnnestedJobs {
  /** A job takes about 80 bytes of heap, since equal sets of tables and labels are shared. */
  private static final int MAX_JOBS = 1_000_000;

  private static final Pattern FULL_NAME = Pattern.compile("[^\\s,;]+\\.\\w+\\.[^,;.]+");

  private record JobParts(
      @Nullable String project, Set<String> tables, Map<String, String> labels) {}

  private final Map<Long, JobParts> jobs = new HashMap<>();
  private final Interner<JobParts> interned = Interners.newWeakInterner();
  private final boolean projectIsTables;
  private final boolean repeatsJobs;
  private final boolean byTable;
  private final boolean byLabel;
  private boolean anyUnlabelled;

  private UnnestedJobs(List<String> header, List<ExportRow> sample) {
    long distinct = sample.stream().map(UnnestedJobs::key).distinct().count();
    long withProject =
        sample.stream()
            .map(row -> Arrays.asList(key(row), row.lowerCase(ExportColumn.PROJECT_ID)))
            .distinct()
            .count();
    int project = position(header, ExportColumn.PROJECT_ID);
    int table = position(header, ExportColumn.TABLE_SCHEMA, ExportColumn.TABLE_NAME);
    // A table's project_id comes right before its dataset_id, or after it where bq sorts by name.
    projectIsTables =
        table >= 0
            && project >= 0
            && position(header, ExportColumn.REFERENCED_PROJECT_ID) < 0
            && (project >= table - 1 || withProject > distinct);
    repeatsJobs = distinct < sample.size();
    byTable =
        sample.stream().noneMatch(row -> row.nested(ExportColumn.REFERENCED_TABLES).isArray())
            && sample.stream().anyMatch(row -> table(row) != null);
    byLabel =
        sample.stream().noneMatch(row -> row.nested(ExportColumn.LABELS).isArray())
            && sample.stream().anyMatch(row -> label(row) != null);
  }

  /** Empty for a file with one row for each job, judged by its header and its first rows. */
  public static Optional<UnnestedJobs> of(List<String> header, List<ExportRow> sample) {
    try {
      return Optional.of(new UnnestedJobs(header, sample))
          .filter(jobs -> jobs.projectIsTables || jobs.byTable || jobs.byLabel);
    } catch (InputException badValue) {
      // Reading the rows meets it again, and says where it is.
      return Optional.empty();
    }
  }

  /** Adds to the row the tables and labels of its job so far. Call it in the file's order. */
  public void complete(ExportRow row) {
    String table = byTable ? table(row) : null;
    Map.Entry<String, String> label = byLabel ? label(row) : null;
    anyUnlabelled |= label == null;
    if (projectIsTables) {
      row.remove(ExportColumn.PROJECT_ID);
      if (row.has(ExportColumn.JOB_PROJECT)) {
        row.put(
            ExportColumn.PROJECT_ID,
            ExportColumn.JOB_PROJECT.toString(),
            row.nested(ExportColumn.JOB_PROJECT));
      }
    }
    JobParts job = gather(row, table, label);
    if (byTable) {
      ArrayNode tables = JsonNodeFactory.instance.arrayNode();
      job.tables().forEach(tables::add);
      row.put(ExportColumn.REFERENCED_TABLES, ExportColumn.REFERENCED_TABLES.toString(), tables);
    }
    if (byLabel) {
      ObjectNode labels = JsonNodeFactory.instance.objectNode();
      job.labels().forEach(labels::put);
      row.put(ExportColumn.LABELS, ExportColumn.LABELS.toString(), labels);
    }
  }

  private JobParts gather(
      ExportRow row, @Nullable String table, Map.@Nullable Entry<String, String> label) {
    String project = row.lowerCase(ExportColumn.PROJECT_ID);
    long key = key(row);
    JobParts before = jobs.getOrDefault(key, new JobParts(project, Set.of(), Map.of()));
    if (project != null && !project.equals(before.project())) {
      throw row.invalid(
          ExportColumn.PROJECT_ID,
          "differs between the rows of one job, so after the UNNEST it is a table's project. Export the job's own, or leave out the UNNEST");
    }
    Set<String> tables = new HashSet<>(before.tables());
    Map<String, String> labels = new HashMap<>(before.labels());
    if (table != null) {
      tables.add(table);
    }
    if (label != null) {
      labels.put(label.getKey(), label.getValue());
    }
    JobParts job = interned.intern(new JobParts(project, Set.copyOf(tables), Map.copyOf(labels)));
    jobs.put(key, job);
    if (jobs.size() > MAX_JOBS) {
      throw new InputException(
          "takes the file past "
              + Formats.count(MAX_JOBS)
              + " unnested jobs. Export fewer days at a time, or leave out the UNNEST");
    }
    return job;
  }

  public boolean projectIsTables() {
    return projectIsTables;
  }

  /** A plain UNNEST of labels drops every job that has none. */
  public boolean lacksUnlabelledJobs() {
    return byLabel && !anyUnlabelled;
  }

  private @Nullable String table(ExportRow row) {
    for (ExportColumn column :
        List.of(ExportColumn.REFERENCED_TABLES, ExportColumn.REFERENCED_TABLE)) {
      JsonNode one = row.nested(column);
      if (one.isObject() || (one.isTextual() && FULL_NAME.matcher(one.asText()).matches())) {
        return JobRows.tableName(one);
      }
    }
    String project =
        row.text(projectIsTables ? ExportColumn.PROJECT_ID : ExportColumn.REFERENCED_PROJECT_ID);
    if (row.has(ExportColumn.REFERENCED_TABLE_ID)) {
      return JobRows.tableName(
          project,
          row.text(ExportColumn.REFERENCED_DATASET_ID),
          row.text(ExportColumn.REFERENCED_TABLE_ID));
    }
    // With one row for each job, these could as well be the table that it wrote.
    return repeatsJobs
        ? JobRows.tableName(
            project, row.text(ExportColumn.TABLE_SCHEMA), row.text(ExportColumn.TABLE_NAME))
        : null;
  }

  private static Map.@Nullable Entry<String, String> label(ExportRow row) {
    JsonNode one = row.nested(ExportColumn.LABELS);
    boolean exploded = one.size() == 2 && one.has("key") && one.has("value");
    String key = exploded ? ExportRow.fieldText(one, "key") : row.text(ExportColumn.LABEL_KEY);
    String value =
        exploded ? ExportRow.fieldText(one, "value") : row.optionalName(ExportColumn.LABEL_VALUE);
    return key == null ? null : Map.entry(key, requireNonNullElse(value, ""));
  }

  /** Two projects may use one job id, but hardly at one time. */
  private static long key(ExportRow row) {
    return Job.idHash(
        Stream.of(ExportColumn.JOB_ID, ExportColumn.CREATION_TIME, ExportColumn.END_TIME)
            .map(row::text)
            .toList()
            .toString());
  }

  private static int position(List<String> header, ExportColumn... columns) {
    return Iterables.indexOf(
        header, name -> Stream.of(columns).anyMatch(column -> column.isNamed(name)));
  }
}
