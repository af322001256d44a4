package dev.querytab.analysis.explain;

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
public record SpendChange(
    @Nullable String fingerprint,
    @Nullable String query,
    @Nullable String user,
    ChangeCause cause,
    BigDecimal delta,
    @Nullable LocalDate firstDay,
    String story) {
  static SpendChange ofNoQuery(BigDecimal delta, String sentence) {
    return new SpendChange(null, null, null, ChangeCause.OTHER, delta, null, sentence);
  }

  public String sentence() {
    return requireNonNullElse(query, "") + story;
  }
}
