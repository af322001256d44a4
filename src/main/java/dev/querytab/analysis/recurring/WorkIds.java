package dev.querytab.analysis.recurring;

import com.google.common.base.Splitter;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.JobKind;
import dev.querytab.analysis.usage.Key;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.googlesql.text.Fingerprint;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.workloads.Environment;
import dev.querytab.store.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Numbers the pieces of work in SQL, just as {@link RecurringWork#keyOf} tells them apart in
 * memory. A query's number is its fingerprint. The others' are hashes, which must not be stored.
 */
public final class WorkIds {
  /** Whether a row of usage is of work that has a fingerprint. */
  public static final String IS_QUERY =
      "(fingerprint IS NOT NULL AND tool IS DISTINCT FROM "
          + Sql.literal(JobGroup.VIEW_REFRESH)
          + ")";

  /** {@link WorkloadKind#outlivesEdits}, for a row of usage. */
  public static final String OUTLIVES_EDITS =
      "NOT (workload LIKE 'query: %' OR workload LIKE 'one-off: %' OR workload LIKE '%: queries on %')";

  public static final String IN_PRODUCTION =
      "environment = " + Sql.literal(Environment.PRODUCTION.key());

  private static final Pattern KEY_WITHOUT_TEXT = Pattern.compile("(?s)(.*) (?:null|\\[(.*)])");
  private static final String UNKNOWN_TABLES = "-1";
  private static final String NO_TABLES = "0";

  private final ReadSession session;
  private final Key<Long> key;

  public WorkIds(ReadSession session) {
    this.session = session;
    String jobType =
        session.summary().billingClasses().values().stream()
            .map(billing -> billing.facts().jobType())
            .filter(Objects::nonNull)
            .distinct()
            .map(
                type ->
                    " WHEN %s THEN %s"
                        .formatted(
                            session
                                .sql()
                                .isKind(kind -> type.equals(kind.billing().facts().jobType())),
                            Sql.literal(type)))
            .collect(Collectors.joining("", "CASE WHEN false THEN ''", " ELSE 'null' END"));
    String purpose =
        "concat_ws(' ', coalesce(tool, 'null'), %s, coalesce(%s, 'null'))"
            .formatted(jobType, session.sql().of(Dimension.Kind.WRITTEN_TABLE.dimension()));
    String tables =
        "if(%s, %s, coalesce(tables_hash, %s))"
            .formatted(
                session.sql().isKind(kind -> kind.gaps().contains(JobKind.Gap.TABLES)),
                UNKNOWN_TABLES,
                NO_TABLES);
    this.key = Key.number("if(%s, fingerprint, %s)".formatted(IS_QUERY, hash(purpose, tables)));
  }

  /** The usage without idle slots, which are no work. */
  public static Usage jobsOf(Usage usage) {
    return usage.whereKind(kind -> !kind.isIdle());
  }

  public Key<Long> key() {
    return key;
  }

  /** A condition on a row of usage. */
  public String among(Collection<Long> ids) {
    return "%s IN (SELECT unnest(CAST('%s' AS BIGINT[])))".formatted(key.sql(), List.copyOf(ids));
  }

  /** The keys by their numbers. */
  public Map<Long, String> of(Collection<String> keys) {
    Map<Long, String> byId = new HashMap<>();
    List<String> withoutText = new ArrayList<>();
    List<String> rows = new ArrayList<>();
    for (String each : keys) {
      Matcher parts = KEY_WITHOUT_TEXT.matcher(each);
      if (parts.matches()) {
        String names = parts.group(2);
        String tables =
            names == null ? UNKNOWN_TABLES : names.isEmpty() ? NO_TABLES : hashOfList(names);
        rows.add("(%s, %s)".formatted(rows.size(), hash(Sql.literal(parts.group(1)), tables)));
        withoutText.add(each);
      } else {
        byId.put(Fingerprint.parse(each).value(), each);
      }
    }
    if (!rows.isEmpty()) {
      session.forEachRow(
          "SELECT CAST(COLUMNS(*) AS BIGINT) FROM (VALUES " + String.join(", ", rows) + ")",
          row -> byId.put(row.number(1), withoutText.get((int) row.number(0))));
    }
    return byId;
  }

  /** As in the column tables_hash. */
  private static String hashOfList(String names) {
    return Splitter.on(", ")
        .splitToStream(names)
        .map(Sql::literal)
        .collect(Collectors.joining(", ", "hash([", "]) >> 1"));
  }

  private static String hash(String purpose, String tables) {
    return "CAST(hash(%s, CAST(%s AS BIGINT)) >> 1 AS BIGINT)".formatted(purpose, tables);
  }
}
