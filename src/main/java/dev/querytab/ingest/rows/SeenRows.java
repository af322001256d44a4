package dev.querytab.ingest.rows;

import com.google.common.hash.Hashing;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Detects repeated rows among those being summed, because joined exports may overlap. */
final class SeenRows {
  /** A key takes about 80 bytes of heap. */
  private static final int MAX_KEYS = 1_000_000;

  private final Map<Long, Long> bitsByKey = new HashMap<>();
  private final String unit;
  private final String summingQuery;

  SeenRows(String unit, String summingQuery) {
    this.unit = unit;
    this.summingQuery = summingQuery;
  }

  /** ORs the bits into the key's value. Returns the previous value, or null for a new key. */
  @Nullable Long add(List<?> key, long bits) {
    long hash = Hashing.murmur3_128().hashString(key.toString(), StandardCharsets.UTF_8).asLong();
    Long earlier = bitsByKey.get(hash);
    bitsByKey.put(hash, earlier == null ? bits : earlier | bits);
    if (bitsByKey.size() > MAX_KEYS) {
      throw new InputException(
          "takes the file past %s %s. Export fewer days at a time, or use queries/bigquery/%s"
              .formatted(Formats.count(MAX_KEYS), unit, summingQuery));
    }
    return earlier;
  }
}
