package dev.querytab.explain;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * One cause in one account's runs of one query.
 *
 * @param query its name; null for a row that is about no one query
 * @param firstDay the first day of the new state of things; null if none stands out
 * @param story the rest of a sentence that opens with the query's name
 */
public record Change(
    @Nullable String fingerprint,
    @Nullable String query,
    @Nullable String user,
    Cause cause,
    BigDecimal delta,
    @Nullable LocalDate firstDay,
    String story) {
  static Change ofNoQuery(BigDecimal delta, String sentence) {
    return new Change(null, null, null, Cause.OTHER, delta, null, sentence);
  }

  public String sentence() {
    return requireNonNullElse(query, "") + story;
  }
}
