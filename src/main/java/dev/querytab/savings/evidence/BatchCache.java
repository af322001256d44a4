package dev.querytab.savings.evidence;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers a limited number of look-ups by name. A query for one name costs nearly as much as one
 * for thousands, so each also fetches the names that are expected next.
 */
final class BatchCache<V> {
  private static final int BATCH = 5_000;
  private static final int MAX_ROWS = 50_000;

  private final Function<List<String>, Map<String, V>> loader;
  private final Set<String> expected = new LinkedHashSet<>();
  private final Map<String, Optional<V>> known = new HashMap<>();
  private int rows;

  BatchCache(Function<List<String>, Map<String, V>> loader) {
    this.loader = loader;
  }

  /** These names may be asked for next, in this order. They replace any that were expected. */
  void expect(Collection<String> names) {
    expected.clear();
    expected.addAll(names);
  }

  @Nullable V get(String name) {
    Optional<V> value = known.get(name);
    if (value != null) {
      return value.orElse(null);
    }
    forgetIfFull();
    expected.remove(name);
    List<String> batch = new ArrayList<>(List.of(name));
    for (Iterator<String> next = expected.iterator(); next.hasNext() && batch.size() < BATCH; ) {
      String other = next.next();
      next.remove();
      if (!known.containsKey(other)) {
        batch.add(other);
      }
    }
    Map<String, V> loaded = loader.apply(batch);
    batch.forEach(each -> put(each, loaded.get(each)));
    return loaded.get(name);
  }

  void put(String name, @Nullable V value) {
    known.put(name, Optional.ofNullable(value));
    rows += value instanceof Collection<?> many ? many.size() : 1;
  }

  /** Only before a batch, which an eviction by use would lose before it is asked for. */
  private void forgetIfFull() {
    if (rows > MAX_ROWS) {
      known.clear();
      rows = 0;
    }
  }
}
