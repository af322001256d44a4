package dev.querytab.rules;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.config.Attribution;
import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.StoredTable;
import dev.querytab.evidence.Traffic;
import dev.querytab.evidence.Work;
import dev.querytab.ledger.Condition;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Dimension.Kind;
import dev.querytab.usage.Profile;
import dev.querytab.usage.Ranking;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whose a finding is, and under which filters it shows. */
record Ownership(@Nullable String owner, @Nullable String team, Set<Condition> about) {
  private static final List<Dimension> DIMENSIONS =
      Stream.of(
              Kind.USER,
              Kind.ACCOUNT,
              Kind.TEAM,
              Kind.FINGERPRINT,
              Kind.PROJECT,
              Kind.LOCATION,
              Kind.TOOL,
              Kind.ORIGIN,
              Kind.STATEMENT,
              Kind.WRITTEN_TABLE,
              Kind.WRITTEN_DATASET)
          .map(Kind::dimension)
          .toList();

  static Ownership of(Evidence evidence, Subject subject, List<Work> works, List<String> tables) {
    Attribution attribution = evidence.reading().settings().attribution();
    Set<Condition> about = new HashSet<>();
    for (Work work : works) {
      work.profiles().forEach(profile -> describe(profile, attribution, about));
      // A finding about one table is not about the others that its readers join it to.
      if (tables.isEmpty()) {
        work.tablesRead().forEach(table -> describe(table, about));
      }
    }
    for (String name : tables) {
      describe(name, about);
      StoredTable table = evidence.table(name);
      if (table != null) {
        about.add(new Condition(Kind.PROJECT.dimension(), table.project()));
        about.add(new Condition(Kind.LOCATION.dimension(), table.location()));
      }
    }
    if (subject.kind() == Subject.Kind.LOCATION) {
      about.add(new Condition(Kind.LOCATION.dimension(), subject.key()));
      return new Ownership("your BigQuery administrators", null, about);
    }
    if (subject.kind() == Subject.Kind.PROJECT) {
      about.add(new Condition(Kind.PROJECT.dimension(), subject.key()));
      return new Ownership("the administrators of " + subject.key(), null, about);
    }
    // A table is changed by whoever writes it, not by its readers.
    List<Work> writers =
        tables.stream().flatMap(table -> evidence.writers(table).stream()).toList();
    Optional<Profile> main =
        costliest(subject.kind() == Subject.Kind.QUERY || writers.isEmpty() ? works : writers);
    String team =
        main.map(profile -> profile.value(Kind.TEAM.dimension(), attribution)).orElse(null);
    String account = main.map(Profile::user).or(() -> lastWriter(evidence, tables)).orElse(null);
    about.add(new Condition(Kind.TEAM.dimension(), team));
    if (account != null) {
      about.add(new Condition(Kind.USER.dimension(), account));
      return new Ownership(account, team, about);
    }
    return new Ownership(
        tables.stream()
            .map(evidence::table)
            .filter(Objects::nonNull)
            .map(StoredTable::dataset)
            .findFirst()
            .map(dataset -> "the owners of " + dataset)
            .orElse(null),
        team,
        about);
  }

  /** The costliest profile of the account that spends the most. */
  private static Optional<Profile> costliest(List<Work> works) {
    ToDoubleFunction<Work.Part> weight =
        part ->
            part.profile().billing().roughCost(part.bytes(), part.slotMs(), part.charge())
                + part.jobs() * Ranking.PRESENT;
    return works.stream()
        .flatMap(work -> work.parts().stream())
        // Google runs these, and cannot be asked to change them.
        .filter(part -> !part.profile().isViewRefresh())
        .collect(
            Collectors.groupingBy(
                part -> String.valueOf(part.profile().user()), TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .max(Comparator.comparingDouble(parts -> parts.stream().mapToDouble(weight).sum()))
        .flatMap(parts -> parts.stream().max(Comparator.comparingDouble(weight)))
        .map(Work.Part::profile);
  }

  private static Optional<String> lastWriter(Evidence evidence, List<String> tables) {
    return tables.stream()
        .map(evidence.traffic()::writes)
        .filter(Objects::nonNull)
        .max(Comparator.comparing(Traffic.Writes::last))
        .map(Traffic.Writes::lastUser)
        .filter(user -> !user.endsWith("@system.gserviceaccount.com"));
  }

  private static void describe(Profile profile, Attribution attribution, Set<Condition> about) {
    DIMENSIONS.forEach(
        dimension -> about.add(new Condition(dimension, profile.value(dimension, attribution))));
    requireNonNullElse(profile.labels(), Map.<String, String>of())
        .forEach((key, value) -> about.add(new Condition(Dimension.label(key), value)));
  }

  private static void describe(String table, Set<Condition> about) {
    about.add(new Condition(Kind.TABLE.dimension(), table));
    about.add(
        new Condition(
            Kind.DATASET.dimension(), table.substring(0, Math.max(0, table.lastIndexOf('.')))));
  }
}
