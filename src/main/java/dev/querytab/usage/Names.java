package dev.querytab.usage;

import static java.util.Objects.requireNonNull;

import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Location;
import dev.querytab.sql.Fingerprint;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The names by which people know keys. Keys are noted as rows are read, so that all queries' names
 * can then be looked up at once.
 */
public final class Names {
  private final Reading reading;
  private final Set<Long> pending = new HashSet<>();
  private final Map<Long, String> queries = new HashMap<>();

  public Names(Reading reading) {
    this.reading = reading;
  }

  /** A value of the store's as commands and URLs write it. */
  public @Nullable String key(Dimension dimension, @Nullable Object stored) {
    if (stored instanceof Long fingerprint && dimension.kind() == Dimension.Kind.FINGERPRINT) {
      pending.add(fingerprint);
      return new Fingerprint(fingerprint).toString();
    }
    return stored == null ? null : stored.toString();
  }

  public String of(Dimension dimension, @Nullable String key) {
    if (key == null) {
      return dimension.unattributed();
    }
    return switch (dimension.kind()) {
      case FINGERPRINT -> query(Fingerprint.parse(key));
      case LOCATION -> Location.display(key);
      default -> key.isEmpty() ? "(empty)" : key;
    };
  }

  private String query(Fingerprint fingerprint) {
    if (!queries.containsKey(fingerprint.value())) {
      pending.add(fingerprint.value());
      pending.forEach(
          value ->
              queries.putIfAbsent(
                  value,
                  "Query " + new Fingerprint(value).toString().substring(0, 8) + " (no text)"));
      reading
          .query("usage/names")
          .bind("fingerprints", pending.toString())
          .map((row, context) -> Map.entry(row.getLong("fingerprint"), row.getString("name")))
          .forEach(entry -> queries.put(entry.getKey(), entry.getValue()));
      pending.clear();
    }
    return requireNonNull(queries.get(fingerprint.value()));
  }
}
