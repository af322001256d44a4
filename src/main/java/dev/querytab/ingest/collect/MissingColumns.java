package dev.querytab.ingest.collect;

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

/** The optional columns that one view lacks, learned from BigQuery's errors, which are free. */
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

  /** Replaces the view by a subquery that adds the missing columns as NULL. */
  private String withNulls(String sql) {
    if (names.isEmpty()) {
      return sql;
    }
    List<String> incomplete = new ArrayList<>();
    SortedSet<String> added = new TreeSet<>();
    for (String name : names) {
      OptionalColumn column = OptionalColumn.find(view, name).orElse(null);
      if (column != null && added.add(column.asNull()) && !names.contains(column.column())) {
        incomplete.add(column.column());
      }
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

  /** Says what is missing, and what that costs the user. */
  CollectionNotice notice(String source) {
    String effects =
        names.stream()
            .flatMap(name -> OptionalColumn.find(view, name).stream())
            .map(OptionalColumn::effect)
            .distinct()
            .collect(Collectors.joining(" "));
    String text =
        "BigQuery has no column %s here, so the rest is read without. %s"
            .formatted(String.join(" or ", names), effects);
    return new CollectionNotice(source, view.subject(), text, null);
  }

  void save(CollectionStatusDao dao, String source, Instant now) {
    dao.deleteMissingColumns(source, view);
    for (String name : names) {
      String effect =
          OptionalColumn.find(view, name).map(OptionalColumn::effectOnTotal).orElse(null);
      dao.addMissingColumn(source, view, name, effect, now);
    }
  }
}
