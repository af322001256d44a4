package dev.querytab.ingest.rows;

import com.google.common.hash.Hashing;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Remembers a number for each row that is summed, because exports that were joined may overlap. */
final class SeenRows {
  /** About 80 bytes each. */
  private static final int MAX_KEYS = 1_000_000;

  private final Map<Long, Long> marks = new HashMap<>();
  private final String unit;
  private final String summingQuery;

  SeenRows(String unit, String summingQuery) {
    this.unit = unit;
    this.summingQuery = summingQuery;
  }

  /** Adds the bits to the key's mark. Returns its mark until now, which is null for a new key. */
  @Nullable Long mark(List<?> key, long bits) {
    long hash = Hashing.murmur3_128().hashString(key.toString(), StandardCharsets.UTF_8).asLong();
    Long earlier = marks.get(hash);
    marks.put(hash, earlier == null ? bits : earlier | bits);
    if (marks.size() > MAX_KEYS) {
      throw new InputException(
          "takes the file past %s %s. Export fewer days at a time, or use queries/bigquery/%s"
              .formatted(Formats.count(MAX_KEYS), unit, summingQuery));
    }
    return earlier;
  }
}
