package dev.querytab.ingest.collect;

import com.google.cloud.bigquery.TableResult;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.store.Store;
import dev.querytab.store.jobs.BatchContext;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Runs a collection's queries with retries, within the reservation allowance. It leaves out
 * optional columns that are missing and rows that cannot be read, and records both.
 */
record ViewReader(
    Store store, BigQueryClient client, Retries retries, ReservationMeter meter, Instant now) {
  /** The consumer that was given the rows, and the count of those that it refused. */
  record Outcome<T>(T rows, UnreadableRows unreadable) {}

  /** Each attempt gets a new consumer, so that rows from before a fault do not count twice. */
  <T extends Consumer<ExportRow>> Outcome<T> readInto(ViewQuery query, Supplier<T> readers) {
    return read(query, readers, Consumer::accept);
  }

  /** Returns a value for each row that can be parsed. */
  <T> List<T> parseAll(ViewQuery query, Function<ExportRow, T> parser) {
    return this.<List<T>>read(query, ArrayList::new, (all, row) -> all.add(parser.apply(row)))
        .rows();
  }

  /** Returns the rows unparsed, for a caller that counts the unreadable ones itself. */
  List<ExportRow> readAll(ViewQuery query) {
    return retries.run(() -> run(query).all());
  }

  private <T> Outcome<T> read(ViewQuery query, Supplier<T> targets, BiConsumer<T, ExportRow> add) {
    Outcome<T> outcome =
        retries.run(
            () -> {
              T target = targets.get();
              UnreadableRows unreadable = new UnreadableRows(query);
              Consumer<ExportRow> reader = row -> add.accept(target, row);
              run(query).forEach(rows -> rows.forEach(row -> unreadable.offer(row, reader)));
              return new Outcome<>(target, unreadable);
            });
    outcome.unreadable().save(store, now);
    return outcome;
  }

  /** Makes one attempt. A column that was found missing is not asked for again that day. */
  BigQueryClient.Rows run(ViewQuery query) {
    Set<String> today = missingToday(query);
    MissingColumns missing = new MissingColumns(query.view(), today);
    TableResult result = missing.send(query, sent -> meter.run(client, sent));
    boolean changed =
        missing.names().isEmpty()
            ? !missingSince(query, Instant.EPOCH).isEmpty()
            : !missing.names().equals(today);
    if (changed) {
      CollectionStatusDao.write(store, dao -> missing.save(dao, query.name(), now));
    }
    return new BigQueryClient.Rows(result, now);
  }

  /** How to store a job query's rows. Only after the query has run is a missing column known. */
  BatchContext jobContext(ViewQuery query) {
    return new BatchContext(
        null,
        query.source().location(),
        BatchContext.LocationSource.KNOWN,
        missingToday(query).stream()
            .flatMap(name -> OptionalColumn.find(query.view(), name).stream())
            .noneMatch(OptionalColumn.LABELS::equals),
        true,
        true);
  }

  long estimate(ViewQuery query) {
    return retries.run(
        () -> new MissingColumns(query.view(), missingToday(query)).send(query, client::estimate));
  }

  private Set<String> missingToday(ViewQuery query) {
    return missingSince(query, now.truncatedTo(ChronoUnit.DAYS));
  }

  private Set<String> missingSince(ViewQuery query, Instant since) {
    return CollectionStatusDao.read(
        store, dao -> dao.missingColumnsOf(query.name(), query.view(), since));
  }
}
