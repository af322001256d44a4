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
import java.util.stream.Collectors;

/**
 * Runs a collection's queries: within the allowance for reservations, without any optional column
 * that is missing, and past any row that cannot be read. It records what was left out.
 */
record ViewReader(
    Store store, BigQueryClient warehouse, Retries retries, ReservationMeter meter, Instant now) {
  /** The reader that took the rows, and those that it could not. */
  record Outcome<T>(T rows, UnreadableRows unreadable) {}

  /** Each attempt gets a new reader, so that rows from before a fault do not count twice. */
  <T extends Consumer<ExportRow>> Outcome<T> readInto(ViewQuery query, Supplier<T> readers) {
    return read(query, readers, Consumer::accept);
  }

  /** A value for each row that can be read. */
  <T> List<T> parseAll(ViewQuery query, Function<ExportRow, T> parser) {
    return this.<List<T>>read(query, ArrayList::new, (all, row) -> all.add(parser.apply(row)))
        .rows();
  }

  /** For a caller that counts the unreadable rows itself. */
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

  /** One attempt. A column that was found missing is not asked for again that day. */
  BigQueryClient.Rows run(ViewQuery query) {
    Set<String> today = missingToday(query);
    MissingColumns missing = new MissingColumns(query.view(), today);
    TableResult result = missing.send(query, sent -> meter.run(warehouse, sent));
    boolean changed =
        missing.names().isEmpty()
            ? !missingSince(query, Instant.EPOCH).isEmpty()
            : !missing.names().equals(today);
    if (changed) {
      store.write(handle -> missing.save(handle, query.name(), now));
    }
    return new BigQueryClient.Rows(result);
  }

  /** After a query of jobs has run. One without labels has none, unless the view lacks them. */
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

  /** Throws as BigQuery would for a query over the cap, after a dry run. */
  void requireUnderCap(ViewQuery query) {
    warehouse.requireUnderCap(estimate(query));
  }

  long estimate(ViewQuery query) {
    return retries.run(
        () ->
            new MissingColumns(query.view(), missingToday(query)).send(query, warehouse::estimate));
  }

  private Set<String> missingToday(ViewQuery query) {
    return missingSince(query, now.truncatedTo(ChronoUnit.DAYS));
  }

  private Set<String> missingSince(ViewQuery query, Instant since) {
    return store.read(handle -> MissingColumns.noticedSince(handle, query.name(), since)).stream()
        .filter(column -> column.view() == query.view())
        .map(MissingColumns.Stored::name)
        .collect(Collectors.toSet());
  }
}
