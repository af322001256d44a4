package dev.querytab.analysis.explain;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * One cause of a change in what one account spent on one query.
 *
 * @param query its name; null for a row that is not about one query
 * @param firstDay the day on which the change began; null if none stands out
 * @param detail the sentence, less the query's name with which it begins
 */
public record SpendChange(
    @Nullable String fingerprint,
    @Nullable String query,
    @Nullable String user,
    ChangeCause cause,
    BigDecimal delta,
    @Nullable LocalDate firstDay,
    String detail) {
  static SpendChange ofNoQuery(BigDecimal delta, String sentence) {
    return new SpendChange(null, null, null, ChangeCause.OTHER, delta, null, sentence);
  }

  public String sentence() {
    return requireNonNullElse(query, "") + detail;
  }
}
