package dev.querytab.savings.evidence;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.googlesql.lint.TableLayouts;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.store.texts.QueryTexts;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The queries whose SQL a review has read, by fingerprint. They are stored with it, and the next
 * review parses a query again only if its text or the layout of its tables has changed.
 */
public final class ParsedQueries {
  /** The hash is of all that the result depends on. */
  public record Entry(long hash, ParsedQuery query) {}

  /** What one review hands to the next. */
  public record Stored(Map<String, Entry> entries) {
    public static final Stored NONE = new Stored(Map.of());
  }

  private final ReadSession session;
  private final Stored earlier;
  private final StoredTables tables;
  private final Function<String, @Nullable RecurringWork> work;
  private final Set<String> asked = new HashSet<>();
  private final Map<String, Entry> entries = new HashMap<>();

  ParsedQueries(
      ReadSession session,
      Stored earlier,
      StoredTables tables,
      Function<String, @Nullable RecurringWork> work) {
    this.session = session;
    this.earlier = earlier;
    this.tables = tables;
    this.work = work;
  }

  /** Reads those of the queries that have not been read. */
  public void read(Collection<String> fingerprints) {
    List<String> wanted = fingerprints.stream().filter(asked::add).toList();
    // Looked up first, since nothing else may be read while the texts are.
    Map<String, TableLayout> layouts = new HashMap<>();
    List<String> names =
        RecurringWork.tablesOf(wanted.stream().map(work).filter(Objects::nonNull).toList());
    if (!names.isEmpty()) {
      tables.expect(names);
    }
    names.forEach(name -> layouts.computeIfAbsent(name, tables::layout));
    new QueryTexts(session.handle())
        .forEachSample(wanted, (key, sql) -> entries.put(key, entry(key, sql, layouts)));
  }

  /** Whether the query's text was looked for. */
  public boolean wasRead(String fingerprint) {
    return asked.contains(fingerprint);
  }

  /** Null unless the query was read and has a stored text. */
  public @Nullable ParsedQuery get(String fingerprint) {
    Entry entry = entries.get(fingerprint);
    return entry == null ? null : entry.query;
  }

  public Stored toStore() {
    return new Stored(Map.copyOf(entries));
  }

  /** The table names of a query that is not among the examined work are not resolved. */
  private Entry entry(String fingerprint, String sql, Map<String, TableLayout> byName) {
    RecurringWork runs = work.apply(fingerprint);
    Hasher inputs = Hashing.farmHashFingerprint64().newHasher().putUnencodedChars(sql);
    TableLayouts layouts = TableLayouts.NONE;
    if (runs != null) {
      runs.groups()
          .map(group -> String.valueOf(group.project()))
          .distinct()
          .sorted()
          .forEach(inputs::putUnencodedChars);
      for (Set<String> names : List.of(runs.tablesRead(), runs.tablesWritten())) {
        names.forEach(name -> inputs.putUnencodedChars(name + byName.get(name)));
      }
      layouts =
          written -> {
            String table = runs.resolve(written);
            return table == null ? null : byName.get(table);
          };
    }
    long hash = inputs.hash().asLong();
    Entry known = earlier.entries.get(fingerprint);
    return known != null && known.hash == hash
        ? known
        : new Entry(hash, ParsedQuery.of(sql, layouts));
  }
}
