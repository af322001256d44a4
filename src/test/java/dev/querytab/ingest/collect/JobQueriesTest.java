package dev.querytab.ingest.collect;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import dev.querytab.ingest.rows.ExportColumn;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The five queries of jobs must agree, or a column would be known from only some sources. */
class JobQueriesTest {
  private static final String REGENERATE = "edit jobs.sql and run .ci/translate_queries.py";

  /** What a row of hourly sums adds up or leaves out, and so cannot be a dimension. */
  private static final Set<String> NOT_KEPT_IN_SUMS =
      names(
          """
          job_id, parent_job_id, creation_time, start_time, end_time, error_message, query,
          total_bytes_billed, total_bytes_processed, total_slot_ms""");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          job-texts         | ''    | ''
          organization-jobs | query | ''
          export-jobs       | ''    | location, exported_rows, exported_from, exported_at
          job-sums          | query | has_children, summed_jobs""")
  void everyJobQuerySelectsTheColumnsOfJobsSql(String file, String leftOut, String extra) {
    Set<String> expected =
        Sets.union(Sets.difference(selected("jobs"), names(leftOut)), names(extra));
    String remedy =
        file.equals("job-sums")
            ? "add them as its first lines say, or list them here as left out"
            : REGENERATE;

    assertThat(Sets.difference(expected, selected(file)))
        .as("columns of jobs.sql that queries/bigquery/%s.sql lacks; %s", file, remedy)
        .isEmpty();
    assertThat(Sets.difference(selected(file), expected))
        .as("columns of queries/bigquery/%s.sql that jobs.sql lacks; %s", file, REGENERATE)
        .isEmpty();
  }

  @Test
  void hourlySumsKeepEveryColumnThatCanBeADimension() {
    String sql = ViewQuery.load("job-sums");
    Set<String> keys = names(sql.substring(sql.lastIndexOf("\nGROUP BY") + "\nGROUP BY".length()));
    Set<String> blankInSums =
        Pattern.compile("IF\\(whole\\b.*, NULL\\) AS (\\w+)")
            .matcher(sql)
            .results()
            .map(found -> canonical(found.group(1)))
            .collect(Collectors.toSet());

    assertThat(Sets.difference(selected("jobs"), Sets.difference(keys, blankInSums)))
        .as("columns of jobs.sql that queries/bigquery/job-sums.sql does not group by")
        .containsExactlyInAnyOrderElementsOf(NOT_KEPT_IN_SUMS);
  }

  /** The result columns of a query, whose last SELECT and FROM begin their lines. */
  private static Set<String> selected(String file) {
    String sql = "\n" + ViewQuery.load(file);
    String list = sql.substring(sql.lastIndexOf("\nSELECT\n"), sql.lastIndexOf("\nFROM "));
    String shorter = list.replaceAll("\\([^()]*\\)", "");
    while (!shorter.equals(list)) {
      list = shorter;
      shorter = list.replaceAll("\\([^()]*\\)", "");
    }
    return names(list);
  }

  /** The last word of each item in a list. */
  private static Set<String> names(String list) {
    return Pattern.compile("(\\w+)\\s*(?:,|\\z)")
        .matcher(list)
        .results()
        .map(found -> canonical(found.group(1)))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** The name under which a column is read: labels_json is labels, for example. */
  private static String canonical(String name) {
    return Stream.of(ExportColumn.values())
        .filter(column -> column.isNamed(name))
        .map(ExportColumn::toString)
        .findFirst()
        .orElse(name);
  }
}
