package dev.querytab.ingest.collect;

import com.google.cloud.bigquery.QueryParameterValue;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Range;
import dev.querytab.store.Sql;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One of our queries, ready to send.
 *
 * @param name of what it reads, under which whatever it lacks is recorded
 * @param window the time that it reads; null in a view of the present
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

  ViewQuery withSql(String other) {
    return new ViewQuery(source, name, view, other, parameters, window);
  }

  ViewQuery with(String parameter, QueryParameterValue value) {
    Map<String, QueryParameterValue> more =
        ImmutableMap.<String, QueryParameterValue>builder()
            .putAll(parameters)
            .put(parameter, value)
            .buildKeepingLast();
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
