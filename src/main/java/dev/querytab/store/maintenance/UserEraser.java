package dev.querytab.store.maintenance;

import dev.querytab.config.AttributionRules;
import dev.querytab.model.filter.NamingRule;
import dev.querytab.model.format.Json;
import dev.querytab.model.input.InputException;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import dev.querytab.store.StoreException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.duckdb.DuckDBAppender;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Removes one person's address from history. Their jobs stay, under a name that leads back to
 * nobody, so no total changes.
 */
public final class UserEraser {
  private static final Pattern PUNCTUATION = Pattern.compile("\\p{Punct}");
  private static final Map<String, String> STORED =
      Map.of("<jobs>", "jobs", "<texts>", "query_texts");
  private static final Map<String, String> STAGED =
      Map.of("<jobs>", "staged_jobs", "<texts>", "staged_texts");

  /** What the person is called from now on, and how many jobs were theirs. */
  public record Outcome(String alias, long jobs) {}

  private record Person(String address, String alias) {}

  private record Circumstances(@Nullable String project, @Nullable String labels) {}

  private UserEraser() {}

  public static Outcome forget(Store store, AttributionRules attribution, String given) {
    String address = given.strip().toLowerCase(Locale.ROOT);
    try (Handle handle = store.connection()) {
      Optional<String> earlier =
          handle
              .createQuery(Sql.file("maintenance/erase/alias"))
              .bind("address", address)
              .mapTo(String.class)
              .findFirst();
      Person person =
          new Person(
              address,
              earlier.orElse(
                  "former-" + UUID.randomUUID().toString().substring(0, 8) + "@removed.invalid"));
      store.write(
          handle,
          transaction -> {
            if (earlier.isEmpty()) {
              transaction
                  .createUpdate(Sql.file("maintenance/erase/add"))
                  .bind("address", address)
                  .bind("alias", person.alias())
                  .execute();
              if (!mentioned(transaction, STORED).contains(person)) {
                throw new InputException(
                    "Nothing in the store names " + address + ", so nothing was changed");
              }
            }
            removeEverywhere(transaction, attribution, person);
            store.noteRewrite();
            return List.of();
          });
      // Takes the old rows out of the write-ahead log.
      Sql.runScript(handle, "backup/checkpoint");
      return new Outcome(
          person.alias(),
          handle
              .createQuery(Sql.file("maintenance/erase/count-jobs"))
              .bind("alias", person.alias())
              .mapTo(long.class)
              .one());
    }
  }

  /** So that jobs which arrive later do not bring an address back. */
  public static void repeatOnStaged(Handle transaction, AttributionRules attribution) {
    mentioned(transaction, STAGED)
        .forEach(person -> removeFromJobs(transaction, attribution, person, STAGED));
  }

  /** So that a backup does not. */
  public static void repeatOnStored(Handle transaction, AttributionRules attribution) {
    mentioned(transaction, STORED)
        .forEach(person -> removeEverywhere(transaction, attribution, person));
  }

  private static List<Person> mentioned(Handle handle, Map<String, String> tables) {
    return handle.createQuery(Sql.file("maintenance/erase/anyone")).mapTo(boolean.class).one()
        ? handle
            .createQuery(Sql.filled("maintenance/erase/mentioned", tables))
            .map((row, context) -> new Person(row.getString("address"), row.getString("alias")))
            .list()
        : List.of();
  }

  private static void removeEverywhere(Handle handle, AttributionRules attribution, Person person) {
    removeFromJobs(handle, attribution, person, STORED);
    Sql.runScript(handle, "maintenance/erase/from-messages");
  }

  private static void removeFromJobs(
      Handle handle, AttributionRules attribution, Person person, Map<String, String> tables) {
    handle
        .createUpdate(Sql.file("maintenance/erase/set-person"))
        .bind("address", person.address())
        .bind("pattern", pattern(person.address()))
        .bind("alias", person.alias())
        .bind("label", AttributionRules.KEPT_TEAM_LABEL)
        .execute();
    stageOwners(handle, attribution, person, tables);
    Sql.run(handle, "maintenance/erase/from-jobs", tables);
  }

  /** Stored messages hold it escaped too, for a URL or for HTML. */
  private static String pattern(String address) {
    return "(^|[^\\w.+-]|\\\\n|%[0-9A-F]{2})"
        + PUNCTUATION
            .matcher(address)
            .replaceAll(
                mark ->
                    Matcher.quoteReplacement(
                        "(?:\\%1$c|%%%1$02X|&#%1$d;)".formatted((int) mark.group().charAt(0))))
        + "($|[^\\w.-]|\\.(?:$|\\W))";
  }

  private static void stageOwners(
      Handle handle, AttributionRules attribution, Person person, Map<String, String> tables) {
    List<Circumstances> all =
        handle
            .createQuery(Sql.filled("maintenance/erase/owners", tables))
            .bind("address", person.address())
            .map(
                (row, context) ->
                    new Circumstances(row.getString("project"), row.getString("labels")))
            .list();
    Sql.runScript(handle, "maintenance/erase/stage-owners");
    try (DuckDBAppender rows = Sql.appender(handle, "kept_owners")) {
      for (Circumstances job : all) {
        Map<String, String> labels = job.labels() == null ? Map.of() : Json.readMap(job.labels());
        Function<List<NamingRule>, @Nullable String> lost =
            rules -> {
              String before = NamingRule.first(rules, person.address(), job.project(), labels);
              return Objects.equals(
                      before, NamingRule.first(rules, person.alias(), job.project(), labels))
                  ? null
                  : before;
            };
        rows.beginRow()
            .append(job.project())
            .append(job.labels())
            .append(lost.apply(attribution.teams()))
            .append(lost.apply(attribution.toolRules()))
            .endRow();
      }
      rows.flush();
    } catch (SQLException e) {
      throw new StoreException("Cannot keep the teams of those jobs: " + e.getMessage(), e);
    }
  }
}
