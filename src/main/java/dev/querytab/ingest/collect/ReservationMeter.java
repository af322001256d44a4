package dev.querytab.ingest.collect;

import com.google.cloud.bigquery.TableResult;
import dev.querytab.model.facts.Job;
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
 * Counts one collection's queries against the {@link ReservationAllowance} as they run, including
 * retries, and refuses more when the allowance is used up. Each query is stored at once, so a
 * restart forgets none.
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

  TableResult run(BigQueryClient client, ViewQuery query) {
    CollectionSource source = query.source();
    List<String> place = List.of(source.runIn(), source.location());
    if (onDemand.contains(place)) {
      return client.run(query);
    }
    Instant began = clock.instant();
    requireAllowance(began);
    TableResult result;
    try {
      result = client.run(query);
    } catch (RuntimeException e) {
      if (GoogleError.of(e).mayHaveRun()) {
        countAsBefore(place, began);
      }
      throw e;
    }
    client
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
    CollectionStatusDao.write(store, dao -> dao.addReservedQuery(query));
  }

  /** Adds our queries that the stored jobs show and the meter missed, and deletes old ones. */
  void reconcile(Instant since) {
    CollectionStatusDao.write(
        store,
        dao -> {
          dao.addReservedQueriesFromJobs(since, Job.OWN_LABEL);
          dao.deleteReservedQueriesBefore(clock.instant().minus(ReservationAllowance.PERIOD));
        });
  }
}
