package dev.querytab.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.querytab.config.Attribution;
import dev.querytab.ledger.InputException;
import dev.querytab.ledger.NamingRule;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.duckdb.DuckDBAppender;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Removes one person's address from history. Their jobs stay, under a name that leads back to
 * nobody, so no total changes.
 */
public final class Forgetting {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** What the person is called from now on, and how many jobs were theirs. */
  public record Outcome(String alias, long jobs) {}

  private record Circumstances(@Nullable String project, @Nullable String labels) {}

  private Forgetting() {}

  public static Outcome forget(Store store, Attribution attribution, String given) {
    String address = given.strip().toLowerCase(Locale.ROOT);
    String alias = "former-" + UUID.randomUUID().toString().substring(0, 8) + "@removed.invalid";
    AtomicLong jobs = new AtomicLong();
    try (Handle handle = store.connection()) {
      String pattern =
          "(^|[^\\w.+-]|\\\\n)"
              + address.replaceAll("\\p{Punct}", "\\\\$0")
              + "($|[^\\w.-]|\\.(?:$|\\W))";
      handle
          .createUpdate(Sql.file("upkeep/set-person"))
          .bind("address", address)
          .bind("pattern", pattern)
          .bind("alias", alias)
          .bind("label", Attribution.KEPT_TEAM_LABEL)
          .execute();
      store.write(
          handle,
          transaction -> {
            Map<Long, Long> byDay =
                transaction
                    .createQuery(Sql.file("upkeep/days-of-person"))
                    .map((row, context) -> Map.entry(row.getLong("day"), row.getLong("jobs")))
                    .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
            if (byDay.isEmpty()) {
              throw new InputException(
                  "No stored job was run by " + address + ", so nothing was changed");
            }
            jobs.set(byDay.values().stream().mapToLong(Long::longValue).sum());
            stageOwners(transaction, attribution, address, alias);
            Sql.runScript(transaction, "upkeep/forget");
            store.noteRewrite();
            return List.copyOf(byDay.keySet());
          });
      // Takes the old rows out of the write-ahead log.
      Sql.runScript(handle, "upkeep/checkpoint");
    }
    return new Outcome(alias, jobs.get());
  }

  private static void stageOwners(
      Handle handle, Attribution attribution, String address, String alias) {
    List<Circumstances> all =
        handle
            .createQuery(Sql.file("upkeep/owners"))
            .bind("address", address)
            .map(
                (row, context) ->
                    new Circumstances(row.getString("project"), row.getString("labels")))
            .list();
    Sql.runScript(handle, "upkeep/stage-owners");
    try (DuckDBAppender rows = Sql.appender(handle, "kept_owners")) {
      for (Circumstances job : all) {
        Map<String, String> labels =
            job.labels() == null
                ? Map.of()
                : JSON.readValue(job.labels(), new TypeReference<Map<String, String>>() {});
        Function<List<NamingRule>, @Nullable String> lost =
            rules -> {
              String before = NamingRule.first(rules, address, job.project(), labels);
              return Objects.equals(before, NamingRule.first(rules, alias, job.project(), labels))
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
    } catch (SQLException | JsonProcessingException e) {
      throw new StoreException("Cannot keep the teams of those jobs: " + e.getMessage(), e);
    }
  }
}
