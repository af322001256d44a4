package dev.querytab.model.filter;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A label key, with the value it must have, or with none to accept any value. */
public record LabelMatch(String key, @Nullable String value) {
  /** From "key" or "key=value". */
  public static LabelMatch parse(String text) {
    int equals = text.indexOf('=');
    return equals < 0
        ? new LabelMatch(text, null)
        : new LabelMatch(text.substring(0, equals), text.substring(equals + 1));
  }

  public boolean matches(Map<String, String> labels) {
    return value == null ? labels.containsKey(key) : value.equals(labels.get(key));
  }
}
