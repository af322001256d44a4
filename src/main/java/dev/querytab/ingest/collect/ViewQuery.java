package dev.querytab.ingest.collect;

import com.google.cloud.bigquery.QueryParameterValue;
import com.google.common.collect.Range;
import dev.querytab.model.input.BundledFiles;
import dev.querytab.store.Sql;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One of our queries, ready to send.
 *
 * @param name the source or table that is read, under which missing columns and bad rows are stored
 * @param window the time that is read; null for a view that shows only the present
 */
record ViewQuery(
    CollectionSource source,
    String name,
    SourceView view,
    String sql,
    Map<String, QueryParameterValue> parameters,
    @Nullable Range<Instant> window) {

  ViewQuery(CollectionSource source, String name, SourceView view, String sql) {
    this(source, name, view, sql, Map.of(), null);
  }

  /**
   * The text of a file under queries/bigquery, without comments. Lines marked "-- collector:" are
   * switched on; they are comments in the file so that running it by hand takes fewer parameters.
   */
  static String load(String file) {
    return BundledFiles.text("bigquery/" + file + ".sql")
        .replace("-- collector: ", "")
        .replaceAll("(?m)^ *--.*\\n", "");
  }

  ViewQuery withSql(String other) {
    return new ViewQuery(source, name, view, other, parameters, window);
  }

  ViewQuery with(String parameter, QueryParameterValue value) {
    Map<String, QueryParameterValue> more = new LinkedHashMap<>(parameters);
    more.put(parameter, value);
    return new ViewQuery(source, name, view, sql, more, window);
  }

  ViewQuery with(String parameter, Instant time) {
    return with(parameter, QueryParameterValue.timestamp(Sql.micros(time)));
  }

  ViewQuery with(String parameter, List<String> texts) {
    return with(parameter, QueryParameterValue.array(texts.toArray(String[]::new), String.class));
  }

  /** Sets the parameters PREFIX_from and PREFIX_until. */
  ViewQuery during(String prefix, Range<Instant> time) {
    return new ViewQuery(source, name, view, sql, parameters, time)
        .with(prefix + "_from", time.lowerEndpoint())
        .with(prefix + "_until", time.upperEndpoint());
  }
}
