package dev.querytab.ingest.collect;

import com.google.cloud.bigquery.TableResult;
import dev.querytab.model.facts.Job;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Counts one collection's queries against the allowance as they run, retries and all, and refuses
 * the next when it is used up. Each is stored at once, so a restart forgets none.
 */
final class ReservationMeter {
  /** No more queries may run for now. */
  static final class UsedUp extends RuntimeException {}

  private final Store store;
  private final ReservationAllowance allowance;
  private final Clock clock;
  private final List<ReservedQuery> queries = new ArrayList<>();
  private final Map<List<String>, ReservedQuery> latestByPlace = new ConcurrentHashMap<>();
  private final Set<List<String>> onDemand = ConcurrentHashMap.newKeySet();

  ReservationMeter(Store store, ReservationAllowance allowance, Clock clock) {
    this.store = store;
    this.allowance = allowance;
    this.clock = clock;
    allowance.past().forEach(query -> latestByPlace.put(query.place(), query));
  }

  TableResult run(BigQueryClient warehouse, ViewQuery query) {
    CollectionSource source = query.source();
    List<String> place = List.of(source.runIn(), source.location());
    if (onDemand.contains(place)) {
      return warehouse.run(query);
    }
    Instant began = clock.instant();
    requireAllowance(began);
    TableResult result;
    try {
      result = warehouse.run(query);
    } catch (RuntimeException e) {
      if (GoogleError.of(e).mayHaveRun()) {
        countAsBefore(place, began);
      }
      throw e;
    }
    warehouse
        .statistics(source, result)
        .ifPresentOrElse(
            job ->
                ReservedQuery.of(source, job, began)
                    .ifPresentOrElse(this::count, () -> onDemand.add(place)),
            () -> countAsBefore(place, began));
    return result;
  }

  private synchronized void requireAllowance(Instant now) {
    if (!allowance.allowsMore(queries, now)) {
      throw new UsedUp();
    }
  }

  /** Where BigQuery does not say how a query ran, it is taken to have run as the last one there. */
  private void countAsBefore(List<String> place, Instant began) {
    Optional.ofNullable(latestByPlace.get(place))
        .ifPresent(last -> count(last.again(began, clock.instant())));
  }

  private synchronized void count(ReservedQuery query) {
    queries.add(query);
    latestByPlace.put(query.place(), query);
    store.write(query::save);
  }

  /**
   * Adds those of our queries since this time that the stored jobs show and we have not counted.
   */
  void reconcile(Instant since) {
    store.write(
        handle -> {
          handle
              .createUpdate(Sql.file("ingest/collect/copy-reserved-queries"))
              .bind("since", since)
              .bind("ownLabel", Job.OWN_LABEL)
              .execute();
          handle
              .createUpdate(Sql.file("ingest/collect/forget-reserved-queries"))
              .bind("oldest", clock.instant().minus(ReservationAllowance.PERIOD))
              .execute();
        });
  }
}
