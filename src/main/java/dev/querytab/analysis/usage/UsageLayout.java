package dev.querytab.analysis.usage;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import dev.querytab.model.filter.Dimension;
import dev.querytab.store.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * What a reader must know of the derived tables to query them: their kinds of job, and their
 * labels.
 *
 * @param labels by key, the most useful to group by first
 */
record UsageLayout(Map<Long, JobKind> kinds, Map<String, Label> labels) {
  /** How many label keys have a column of their own. */
  static final int LABEL_COLUMNS = 32;

  /** A key with this many values has one for each run, and its values are no longer listed. */
  static final int MAX_LABEL_VALUES = 2000;

  /** The dimensions that have a column of {@code derived.usage} with their {@code Kind.sql()}. */
  static final List<Dimension.Kind> STORED =
      Dimension.singleValued().stream()
          .map(Dimension::kind)
          .filter(kind -> kind.hasSql() && kind != Dimension.Kind.FINGERPRINT)
          .toList();

  private static final int FEW_LABEL_VALUES = 250;

  /** A UUID, or a long hash or number. */
  private static final String ID_PATTERN = "(?i)[0-9a-f]{8}([-_][0-9a-f]{4}){3}|[0-9a-f]{16}";

  /** The position counts from 1, and the values stop at {@link #MAX_LABEL_VALUES}. */
  record Label(String key, long position, long values, long idLikeValues) {
    boolean hasColumn() {
      return position <= LABEL_COLUMNS;
    }

    String column() {
      return "label_" + position;
    }

    /** Whether its values are the ids of runs or the like, by which a ranking says nothing. */
    boolean holdsIds() {
      return values > FEW_LABEL_VALUES || 2 * idLikeValues > values;
    }

    private int rank() {
      return holdsIds()
          ? 4
          : (key.matches(".*(team|owner|cost.?cent|department).*") ? 0 : 2)
              + (values == 1 || values > 25 ? 1 : 0);
    }
  }

  static UsageLayout read(Handle handle, StoreSummary summary) {
    Map<Long, JobKind> kinds = new TreeMap<>();
    Sql.forEachRow(
        handle,
        "SELECT idle_location, CAST(COLUMNS(* EXCLUDE (idle_location)) AS BIGINT) FROM derived.kinds",
        row -> {
          String idleLocation = row.text(0);
          RateTable.Share share = RateTable.Share.of((int) row.number(4));
          BillingClass billing =
              idleLocation != null
                  ? summary.rateTable().idle(idleLocation, share)
                  : summary
                      .rateTable()
                      .of(
                          summary.billingClass((int) row.number(2)).facts(),
                          (int) row.number(3),
                          share);
          kinds.put(row.number(1), new JobKind(billing, JobKind.Gap.ofBits(row.number(5))));
        });
    return new UsageLayout(kinds, labels(handle));
  }

  static Map<String, Label> labels(Handle handle) {
    List<Label> labels = new ArrayList<>();
    Sql.forEachRow(
        handle,
        "SELECT key, CAST(position AS BIGINT), count(*), count(*) FILTER (regexp_matches(value, '%s')) FROM derived.label_keys JOIN derived.label_values USING (key) GROUP BY ALL"
            .formatted(ID_PATTERN),
        row ->
            labels.add(
                new Label(
                    requireNonNull(row.text(0)), row.number(1), row.number(2), row.number(3))));
    labels.sort(Comparator.comparingInt(Label::rank).thenComparing(Label::key));
    return Maps.uniqueIndex(labels, Label::key);
  }

  static String column(Dimension.Kind kind) {
    return '"' + Ascii.toLowerCase(kind.name()) + '"';
  }

  /** The columns whose values are listed in {@code derived.known_values}. */
  static Stream<String> textColumns() {
    return Stream.concat(STORED.stream().map(UsageLayout::column), Stream.of("tool"));
  }

  List<String> labelsWithFewValues() {
    return labels.values().stream()
        .filter(label -> label.values <= FEW_LABEL_VALUES)
        .map(Label::key)
        .toList();
  }
}
