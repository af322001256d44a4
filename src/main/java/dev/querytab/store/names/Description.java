package dev.querytab.store.names;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.querytab.model.format.Json;
import dev.querytab.store.Sql;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * What one source says of one workload.
 *
 * @param ownerEmail kept beside an owner's name, so that erasing the address erases the name
 * @param parents the keys of the model that a test belongs to, or of those that an exposure reads
 * @param facts in the order to show them, by names such as "file", which links can use
 */
public record Description(
    String workload,
    Authority authority,
    Instant asOf,
    @Nullable String name,
    @Nullable String owner,
    @Nullable String ownerEmail,
    @Nullable String url,
    List<String> parents,
    Map<String, String> facts) {

  /** Where descriptions differ, the one that comes first here wins, and then the newer. */
  public enum Authority {
    TYPED,
    /** The tool that runs the workload, or the dbt project that defines it. */
    TOOL,
    /** A dbt project that installs the node's package, or refers to another project's model. */
    PACKAGE,
    /** A dbt node, under the key of jobs that lack its exact id. */
    ALIAS,
    EXPOSURE
  }

  public static final int MAX_TEXT_LENGTH = 200;

  private static final CharMatcher SPACE =
      CharMatcher.whitespace().or(CharMatcher.javaIsoControl());

  /** A text on one line, as names and owners are stored; null if nothing is left. */
  public static @Nullable String oneLine(@Nullable String text) {
    return Strings.emptyToNull(SPACE.trimAndCollapseFrom(Strings.nullToEmpty(text), ' '));
  }

  /** The descriptions that meet a condition, those that win first. */
  public static List<Description> where(Handle handle, String condition) {
    return handle
        // Picking the rows first spares DuckDB from unpacking every row's facts.
        .createQuery(
            "FROM workload_descriptions WHERE rowid IN (SELECT rowid FROM workload_descriptions WHERE %s) ORDER BY as_of DESC, source, workload, name"
                .formatted(condition))
        .map(
            (row, context) ->
                new Description(
                    row.getString("workload"),
                    Authority.valueOf(row.getString("authority")),
                    row.getObject("as_of", LocalDateTime.class).toInstant(ZoneOffset.UTC),
                    row.getString("name"),
                    row.getString("owner"),
                    row.getString("owner_email"),
                    row.getString("url"),
                    Sql.texts(row, "parents"),
                    Json.readMap(row.getString("facts"))))
        .list()
        .stream()
        .sorted(Comparator.comparing(Description::authority))
        .toList();
  }
}
