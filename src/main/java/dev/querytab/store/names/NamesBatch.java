package dev.querytab.store.names;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import dev.querytab.model.format.Formats;
import dev.querytab.model.format.Json;
import dev.querytab.store.ChangedHours;
import dev.querytab.store.Sql;
import dev.querytab.store.StagingTable;
import dev.querytab.store.Store;
import dev.querytab.store.StoreException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** What one file says of workloads, staged outside the heap and then stored whole or not at all. */
public final class NamesBatch implements AutoCloseable {
  /** How many of some things there are, how many of them match, and the first three that do not. */
  public record Match(long total, long matched, List<String> examples) {
    public long unmatched() {
      return total - matched;
    }

    /** Only if there are any. */
    public String someUnmatched() {
      return Formats.some(examples, unmatched());
    }
  }

  private static final String TASK = "stage the names of workloads";

  private final Store store;
  private final String source;
  private final Handle handle;
  private final ForgottenPeople forgotten;
  private final StagingTable descriptions;
  private final StagingTable history;

  /** The source is a tool, or one dbt project. */
  public NamesBatch(Store store, String source) {
    this.store = store;
    this.source = source;
    this.handle = store.connection();
    try {
      Sql.runScript(handle, "names/stage");
      forgotten = new ForgottenPeople(handle);
      descriptions = new StagingTable(handle, "staged_descriptions", TASK);
      history = new StagingTable(handle, "staged_history", TASK);
    } catch (StoreException e) {
      handle.close();
      throw e;
    }
  }

  /** The time of the newest description that this source has given. */
  public Optional<Instant> storedAsOf() {
    return handle
        .select("SELECT max(as_of) FROM workload_descriptions WHERE source = ?", source)
        .mapTo(Instant.class)
        .findOne();
  }

  public void add(Description description) {
    String erasedOwner = forgotten.alias(description.ownerEmail());
    descriptions.add(
        description,
        (row, value) ->
            row.append(forgotten.removeFrom(value.workload()))
                .append(source)
                .append(value.authority().name())
                .append(StagingTable.utc(value.asOf()))
                .append(shown(value.name()))
                .append(erasedOwner != null ? erasedOwner : shown(value.owner()))
                .append(forgotten.removeFrom(value.ownerEmail()))
                .append(forgotten.removeFrom(value.url()))
                .append(Json.compact(value.parents()))
                .append(
                    Json.compact(
                        Maps.transformValues(
                            value.facts(), fact -> requireNonNullElse(shown(fact), "")))));
  }

  /** One of Looker's queries, with the key and title of its dashboard or Look if it has one. */
  public void addLookerQuery(
      String slug, @Nullable String workload, @Nullable String title, @Nullable String person) {
    history.add(
        slug,
        (row, value) ->
            row.append(value)
                .append(forgotten.removeFrom(workload))
                .append(forgotten.removeFrom(person))
                .append(shown(title)));
  }

  private @Nullable String shown(@Nullable String text) {
    String line = Description.oneLine(forgotten.removeFrom(text));
    return line == null ? null : Ascii.truncate(line, Description.MAX_TEXT_LENGTH, "...");
  }

  /**
   * Adds to what the source said before, and replaces what it said earlier of the same workloads.
   */
  public void commit() {
    commit(false);
  }

  /**
   * For a file that lists all that its source has. Nodes that it no longer lists are marked, and
   * keep their owners, since their jobs are still in history.
   */
  public void commitAsWhole() {
    commit(true);
  }

  private void commit(boolean whole) {
    descriptions.close();
    history.close();
    store.writeFacts(
        handle,
        transaction -> {
          if (whole) {
            Sql.run(transaction, "names/retire", Map.of("<source>", Sql.literal(source)));
          } else {
            Sql.runScript(transaction, "names/keep-known");
            Sql.runScript(transaction, "names/choose-titles");
          }
          Sql.runScript(transaction, "names/merge");
          return ChangedHours.select(transaction, Sql.file("names/changed-hours"));
        });
  }

  /** Of the workloads in the file that can have jobs, those that have any. Ask after committing. */
  public Match withJobs() {
    return match("names/with-jobs");
  }

  /** Of the last week's dbt models in the file's packages, those that it lists. */
  public Match modelsListed() {
    return match("names/models-listed");
  }

  /** Of the file's Looker queries, those that a stored job's label names. */
  public Match queriesWithJobs() {
    return match("names/queries-with-jobs");
  }

  /** Of the titles in Looker's history, those that did not lose to a stored one. */
  public Match titlesTaken() {
    return match("names/titles-taken");
  }

  public boolean hasJobsOf(String tool) {
    return Sql.exists(handle, "FROM jobs WHERE tool = " + Sql.literal(tool));
  }

  private Match match(String file) {
    return handle
        .createQuery(
            "SELECT count(*) AS total, count(*) FILTER (found) AS matched, min(name, 3) FILTER (NOT found) AS examples FROM (\n"
                + Sql.file(file)
                + ")")
        .mapTo(Match.class)
        .one();
  }

  @Override
  public void close() {
    try (handle;
        history) {
      descriptions.close();
    }
  }
}
