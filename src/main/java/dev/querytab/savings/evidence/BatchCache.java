package dev.querytab.savings.evidence;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.util.ArrayList;
import java.util.Collection;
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
  private final Cache<String, Optional<V>> known =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(MAX_ROWS)
          .weigher(
              (String name, Optional<V> value) ->
                  value.orElse(null) instanceof Collection<?> rows ? rows.size() : 1)
          .build();

  BatchCache(Function<List<String>, Map<String, V>> loader) {
    this.loader = loader;
  }

  /** These names may be asked for next, in this order. They replace any that were expected. */
  void expect(Collection<String> names) {
    expected.clear();
    expected.addAll(names);
  }

  @Nullable V get(String name) {
    Optional<V> value = known.getIfPresent(name);
    if (value != null) {
      return value.orElse(null);
    }
    expected.remove(name);
    List<String> batch = new ArrayList<>(List.of(name));
    for (Iterator<String> next = expected.iterator(); next.hasNext() && batch.size() < BATCH; ) {
      String other = next.next();
      next.remove();
      if (known.getIfPresent(other) == null) {
        batch.add(other);
      }
    }
    Map<String, V> loaded = loader.apply(batch);
    batch.forEach(each -> known.put(each, Optional.ofNullable(loaded.get(each))));
    return loaded.get(name);
  }

  void put(String name, V value) {
    known.put(name, Optional.of(value));
  }
}
