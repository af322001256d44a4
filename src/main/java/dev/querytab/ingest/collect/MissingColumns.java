package dev.querytab.ingest.collect;

import dev.querytab.store.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The optional columns that one view lacks, found by asking for them. A refusal costs nothing. */
final class MissingColumns {
  /** A column, or a field of one, by the name that BigQuery did not know. */
  record Stored(String source, SourceView view, String name) {}

  private static final Pattern VIEW_OR_TABLE =
      Pattern.compile("(?<=FROM )`[^`]+`(?:\\.`[^`]+`\\.INFORMATION_SCHEMA\\.\\w+)?");

  private final SourceView view;
  private final SortedSet<String> names;

  MissingColumns(SourceView view, Collection<String> known) {
    this.view = view;
    this.names = new TreeSet<>(known);
  }

  /** A null source stands for all. */
  static List<Stored> noticedSince(Handle handle, @Nullable String source, Instant since) {
    return handle
        .createQuery(Sql.file("ingest/collect/missing-columns"))
        .bind("source", source)
        .bind("since", since)
        .map(
            (row, context) ->
                new Stored(
                    row.getString("source"),
                    SourceView.valueOf(row.getString("view_name")),
                    row.getString("column_name")))
        .list();
  }

  /** Sends the query again without each optional column that BigQuery says it does not know. */
  <T> T send(ViewQuery query, Function<ViewQuery, T> sender) {
    while (true) {
      try {
        return sender.apply(query.withSql(withNulls(query.sql())));
      } catch (RuntimeException e) {
        Optional<String> name =
            GoogleError.of(e).unknownName().filter(it -> OptionalColumn.find(view, it).isPresent());
        if (name.isEmpty() || !names.add(name.get())) {
          throw e;
        }
      }
    }
  }

  /** Puts a subquery that has the columns in the view's place, so the query itself is as it was. */
  private String withNulls(String sql) {
    if (names.isEmpty()) {
      return sql;
    }
    List<String> incomplete = new ArrayList<>();
    SortedSet<String> added = new TreeSet<>();
    for (String name : names) {
      OptionalColumn.find(view, name)
          .ifPresent(
              column -> {
                if (added.add(column.asNull()) && !names.contains(column.column())) {
                  incomplete.add(column.column());
                }
              });
    }
    // A star leaves out pseudo-columns.
    String select =
        (incomplete.isEmpty() ? "*" : "* EXCEPT (" + String.join(", ", incomplete) + ")")
            + (view == SourceView.BILLING_EXPORT ? ", _PARTITIONTIME, " : ", ")
            + String.join(", ", added);
    return VIEW_OR_TABLE.matcher(sql).replaceAll("(SELECT " + select + " FROM $0)");
  }

  SortedSet<String> names() {
    return names;
  }

  /** What is missing and what that costs, in sentences. */
  String describe() {
    return "BigQuery has no column "
        + String.join(" or ", names)
        + " here, so the rest is read without. "
        + names.stream()
            .flatMap(name -> OptionalColumn.find(view, name).stream())
            .map(OptionalColumn::effect)
            .distinct()
            .collect(Collectors.joining(" "));
  }

  void save(Handle handle, String source, Instant now) {
    handle
        .createUpdate(Sql.file("ingest/collect/forget-missing-columns"))
        .bind("source", source)
        .bind("view", view)
        .execute();
    for (String name : names) {
      handle
          .createUpdate(Sql.file("ingest/collect/add-missing-column"))
          .bind("source", source)
          .bind("view", view)
          .bind("column", name)
          .bind(
              "effect",
              OptionalColumn.find(view, name).map(OptionalColumn::effectOnTotal).orElse(null))
          .bind("now", now)
          .execute();
    }
  }
}
