package dev.querytab.analysis.usage;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import dev.querytab.analysis.usage.WorkloadInfo.Fact;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import dev.querytab.model.workloads.WorkloadKey;
import dev.querytab.store.Sql;
import dev.querytab.store.names.Description;
import dev.querytab.store.names.Description.Authority;
import dev.querytab.store.names.TypedNames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What imported files and admins say of workloads. Each call is a few queries, so ask for many. */
public final class WorkloadDirectory {
  private static final Dimension WORKLOAD = Kind.WORKLOAD.dimension();
  private static final String LOOKER_SLUG = "looker-context-history_slug";
  private static final int SUGGESTIONS = 3;
  private static final int NAMES_AT_ONCE = 1000;

  private final ReadSession session;

  WorkloadDirectory(ReadSession session) {
    this.session = session;
  }

  public WorkloadInfo describe(String key) {
    return requireNonNull(describe(List.of(key)).get(key));
  }

  /** Every key has an entry, in the order given. */
  public Map<String, WorkloadInfo> describe(Collection<String> keys) {
    ListMultimap<String, Description> described = descriptions(keys);
    Map<String, String> owners = declaredOwners(described);
    List<Description> exposures = exposures(keys);
    List<WorkloadKey> parsed = keys.stream().map(WorkloadKey::parse).toList();
    WorkloadLinks links = new WorkloadLinks(session, parsed);
    session.names().lookUp(WORKLOAD, Sets.union(Set.copyOf(keys), parents(described.values())));

    Map<String, WorkloadInfo> infos = new LinkedHashMap<>();
    for (WorkloadKey key : parsed) {
      List<Description> all = described.get(key.key());
      Map<String, String> imported =
          all.stream()
              .map(Description::facts)
              .filter(facts -> !facts.isEmpty())
              .findFirst()
              .orElse(Map.of());
      String link = links.of(key, imported);
      TypedNames typed =
          all.stream()
              .filter(one -> one.authority() == Authority.TYPED)
              .map(one -> new TypedNames(one.name(), one.owner()))
              .findFirst()
              .orElse(TypedNames.NONE);
      infos.put(
          key.key(),
          new WorkloadInfo(
              key,
              session.names().of(WORKLOAD, key.key()),
              owners.get(key.key()),
              link != null ? link : first(all, Description::url),
              facts(key.key(), all, imported, exposures),
              typed));
    }
    return infos;
  }

  private List<Fact> facts(
      String key,
      List<Description> all,
      Map<String, String> imported,
      List<Description> exposures) {
    List<Fact> facts = new ArrayList<>();
    imported.forEach(
        (name, value) ->
            facts.add(
                new Fact(
                    Ascii.toUpperCase(name.charAt(0)) + name.substring(1), value, null, null)));
    all.stream()
        .filter(one -> one.owner() != null)
        .findFirst()
        .filter(one -> !Objects.equals(one.owner(), one.ownerEmail()))
        .map(Description::ownerEmail)
        .ifPresent(email -> facts.add(new Fact("Owner's email", email, null, null)));
    for (Description one : all) {
      String label = one.authority() == Authority.EXPOSURE ? "Depends on" : "Tests";
      one.parents()
          .forEach(
              parent ->
                  facts.add(new Fact(label, session.names().of(WORKLOAD, parent), null, parent)));
    }
    for (Description exposure : exposures) {
      if (exposure.parents().contains(key)) {
        String owner = exposure.owner() == null ? "" : " (" + exposure.owner() + ")";
        facts.add(new Fact("Exposure", exposure.name() + owner, exposure.url(), null));
      }
    }
    return facts.stream().distinct().toList();
  }

  /** The owners that were typed or imported. A test without one has its model's. */
  public Map<String, String> declaredOwners(Collection<String> keys) {
    return declaredOwners(descriptions(keys));
  }

  private Map<String, String> declaredOwners(ListMultimap<String, Description> described) {
    List<Description> tests =
        described.values().stream()
            .filter(one -> one.authority() != Authority.EXPOSURE && !one.parents().isEmpty())
            .toList();
    Map<String, String> ofModels = firstOfEach(descriptions(parents(tests)), Description::owner);
    Map<String, String> owners = firstOfEach(described, Description::owner);
    for (Description test : tests) {
      String inherited = ofModels.get(test.parents().get(0));
      if (inherited != null) {
        owners.putIfAbsent(test.workload(), inherited);
      }
    }
    return owners;
  }

  /** The keys of a dbt model's tests, which only a manifest tells. */
  public List<String> tests(String model) {
    return Description.where(
            session.handle(), "authority != 'EXPOSURE' AND parents[1] = " + Sql.literal(model))
        .stream()
        .map(Description::workload)
        .distinct()
        .toList();
  }

  /** Who was behind Looker's account, by its imported history; null for any other job. */
  public Key<String> lookerPerson() {
    return Key.text(personOf(session.sql().of(Dimension.label(LOOKER_SLUG))));
  }

  /** Likewise for one job, whose labels are written key=value. */
  public Optional<String> lookerPerson(List<String> labels) {
    return labels.stream()
        .filter(label -> label.startsWith(LOOKER_SLUG + "="))
        .findFirst()
        .map(label -> Sql.literal(label.substring(LOOKER_SLUG.length() + 1)))
        .flatMap(
            slug ->
                session.handle().select("SELECT " + personOf(slug)).mapTo(String.class).findOne());
  }

  private static String personOf(String slug) {
    return "(SELECT max(person) FROM looker_history WHERE slug = " + slug + ")";
  }

  /** Whether any job has this key, or anything describes it. */
  public boolean knows(String key) {
    return !descriptions(List.of(key)).isEmpty() || session.storedValues().contains(WORKLOAD, key);
  }

  /** The key that a user means by a key, or by a name that is shown for only one workload. */
  public String keyOf(String text) {
    if (knows(text)) {
      return text;
    }
    StoredValues stored = session.storedValues();
    String name = text.strip().toLowerCase(Locale.ROOT);
    // A name such as "Build of p.d.t" has only its last word from the key.
    StoredValues.Matches alike =
        stored.containing(WORKLOAD, List.of(name.substring(name.lastIndexOf(' ') + 1)));
    StoredValues.Matches queries = stored.queries(name, "false");
    Iterable<String> candidates =
        Iterables.concat(
            stored.values(alike, alike.count()),
            Iterables.transform(stored.values(queries, queries.count()), "query: "::concat));
    Set<String> keys = new TreeSet<>();
    for (List<String> some : Iterables.partition(candidates, NAMES_AT_ONCE)) {
      session.names().lookUp(WORKLOAD, some);
      some.stream()
          .filter(key -> keys.size() <= SUGGESTIONS && isShownAs(key, name) && knows(key))
          .forEach(keys::add);
    }
    if (keys.size() > 1) {
      throw new InputException(
          "Several workloads are called \"%s\". Give a key, such as %s"
              .formatted(
                  text,
                  keys.stream().map(key -> '"' + key + '"').collect(Collectors.joining(" or "))));
    }
    return keys.stream().findFirst().orElseThrow(() -> new InputException(noSuchWorkload(text)));
  }

  /** The list leaves the tool out of a name that is only a key. */
  private boolean isShownAs(String key, String name) {
    String shown = session.names().of(WORKLOAD, key);
    return shown.equalsIgnoreCase(name)
        || (shown.equals(key) && WorkloadKey.parse(key).id().equalsIgnoreCase(name));
  }

  /** Says which keys hold the text, since people know a model by its name. */
  public String noSuchWorkload(String key) {
    StoredValues stored = session.storedValues();
    StoredValues.Matches alike = stored.containing(WORKLOAD, List.of(key.toLowerCase(Locale.ROOT)));
    List<String> keys =
        Lists.transform(stored.values(alike, SUGGESTIONS), near -> '"' + near + '"');
    return "No stored job belongs to the workload \"%s\".".formatted(key)
        + (keys.isEmpty() ? "" : " Keys like it: " + Formats.some(keys, alike.count()) + ".");
  }

  /** The names that were typed or imported. */
  Map<String, String> givenNames(Collection<String> keys) {
    return firstOfEach(descriptions(keys), Description::name);
  }

  private ListMultimap<String, Description> descriptions(Collection<String> keys) {
    return Multimaps.index(
        keys.isEmpty()
            ? List.of()
            : Description.where(
                session.handle(), Sql.in("workload", keys.stream().map(Sql::literal))),
        Description::workload);
  }

  private List<Description> exposures(Collection<String> keys) {
    String list = keys.stream().map(Sql::literal).collect(Collectors.joining(", "));
    return Description.where(
        session.handle(),
        "CASE WHEN authority = 'EXPOSURE' THEN list_has_any(parents, [" + list + "]) END");
  }

  private static Set<String> parents(Collection<Description> descriptions) {
    return descriptions.stream().flatMap(one -> one.parents().stream()).collect(Collectors.toSet());
  }

  private static Map<String, String> firstOfEach(
      ListMultimap<String, Description> described, Function<Description, @Nullable String> field) {
    Map<String, String> values = new HashMap<>();
    for (Description one : described.values()) {
      String value = field.apply(one);
      if (value != null) {
        values.putIfAbsent(one.workload(), value);
      }
    }
    return values;
  }

  private static @Nullable String first(
      List<Description> descriptions, Function<Description, @Nullable String> field) {
    return descriptions.stream().map(field).filter(Objects::nonNull).findFirst().orElse(null);
  }
}
