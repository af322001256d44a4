package dev.querytab.store.jobs;

import com.google.common.collect.ImmutableMap;
import dev.querytab.config.AttributionRules;
import dev.querytab.model.filter.NamingRule;
import dev.querytab.model.format.Json;
import dev.querytab.store.Sql;
import dev.querytab.store.StagingTable;
import dev.querytab.store.texts.PlainTexts;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Replaces an erased person's address by their alias in a table of jobs and their query texts. */
public enum AddressRemover {
  STORED("jobs", PlainTexts.STORED),
  /** Applied to every batch, so that jobs which arrive later do not bring an address back. */
  STAGED("staged_jobs", PlainTexts.STAGED);

  /** An erased person, with the name that replaces their address. */
  public record Person(String address, String alias) {}

  /** What team and tool rules read of a job, besides its user. The labels are JSON. */
  private record RuleInputs(@Nullable String project, @Nullable String labels) {}

  private static final Pattern PUNCTUATION = Pattern.compile("\\p{Punct}");

  private final ImmutableMap<String, String> tables;
  private final PlainTexts texts;

  AddressRemover(String jobs, PlainTexts texts) {
    this.tables = ImmutableMap.of("<jobs>", jobs);
    this.texts = texts;
  }

  /** The erased people whose address appears in these jobs, or in the store's records. */
  public List<Person> mentioned(Handle handle) {
    if (!Sql.exists(handle, "FROM forgotten")) {
      return List.of();
    }
    texts.unpack(handle, "may_hold_address");
    return handle
        .createQuery(Sql.filled("jobs/erase/mentioned", tables))
        .mapTo(Person.class)
        .list();
  }

  /** Leaves the connection with the macros names_person and without_person, for this person. */
  public void remove(Handle handle, AttributionRules attribution, Person person) {
    handle
        .createUpdate(Sql.file("jobs/erase/set-person"))
        .bindMethods(person)
        .bind("pattern", pattern(person.address()))
        .bind("label", AttributionRules.KEPT_TEAM_LABEL)
        .execute();
    stageOwners(handle, attribution, person);
    // Some principals have a name that is no email address.
    texts.unpack(handle, person.address().contains("@") ? "may_hold_address" : "true");
    Sql.run(handle, "jobs/erase/from-jobs", tables);
    texts.putBack(handle);
  }

  /** Matches the address as a whole word, also where it is escaped for a URL or for HTML. */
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

  /** Stages the team and tool that the person's jobs would lose with the address. */
  private void stageOwners(Handle handle, AttributionRules attribution, Person person) {
    List<RuleInputs> jobs =
        handle
            .select(Sql.filled("jobs/erase/rule-inputs", tables), person.address())
            .mapTo(RuleInputs.class)
            .list();
    handle.execute(
        "CREATE OR REPLACE TEMP TABLE kept_owners (project VARCHAR, labels VARCHAR, team VARCHAR, tool VARCHAR)");
    StagingTable.fill(
        handle,
        "kept_owners",
        "keep the teams of those jobs",
        jobs,
        (row, job) ->
            row.append(job.project())
                .append(job.labels())
                .append(lostName(attribution.teams(), person, job))
                .append(lostName(attribution.toolRules(), person, job)));
  }

  private static @Nullable String lostName(List<NamingRule> rules, Person person, RuleInputs job) {
    Map<String, String> labels = job.labels() == null ? Map.of() : Json.readMap(job.labels());
    String before = NamingRule.first(rules, person.address(), job.project(), labels);
    String after = NamingRule.first(rules, person.alias(), job.project(), labels);
    return Objects.equals(before, after) ? null : before;
  }
}
