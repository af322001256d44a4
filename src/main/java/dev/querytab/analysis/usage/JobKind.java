package dev.querytab.analysis.usage;

import com.google.common.collect.Sets;
import dev.querytab.model.filter.Dimension;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What some jobs pay, and which columns their source left out. Millions of jobs share a few dozen.
 */
public record JobKind(BillingClass billing, Set<Gap> gaps) {
  /** Each has its test, over the table {@code jobs}. */
  public enum Gap {
    ASSUMED_LOCATION("location_assumed"),
    LABELS("labels IS NULL"),
    USER("user_email IS NULL"),
    PROJECT("project IS NULL"),
    TABLES("tables_read IS NULL"),
    TEXT("without_text"),
    TOOL("tool IS NULL AND (without_text OR labels IS NULL)"),
    ORIGIN("origin IS NULL AND (without_text OR labels IS NULL)");

    private final String sql;

    Gap(String sql) {
      this.sql = sql;
    }

    /** An expression with a bit for each gap that a job has. */
    static String bitsSql() {
      return Arrays.stream(values())
          .map(gap -> "if(" + gap.sql + ", " + gap.bit() + ", 0)")
          .collect(Collectors.joining(" + "));
    }

    static Set<Gap> ofBits(long bits) {
      return Arrays.stream(values())
          .filter(gap -> (bits & gap.bit()) != 0)
          .collect(Sets.toImmutableEnumSet());
    }

    @SuppressWarnings(
        "EnumOrdinal") // The tables that hold these bits are made anew if they change.
    int bit() {
      return 1 << ordinal();
    }
  }

  /** Whether this is no job, but slots that were billed and not used. */
  public boolean isIdle() {
    return billing.rate().basis().idle();
  }

  /**
   * Whether the jobs may have a value in the dimension that their source left out. Answers then say
   * how many such jobs there are, so that "unknown" does not pass for "none".
   */
  public boolean lacks(Dimension.Kind dimension) {
    boolean billedQuery =
        Boolean.TRUE.equals(billing.facts().anyBytes())
            && (billing.rate().sku() != null || billing.reserved());
    boolean withoutText = billedQuery && gaps.contains(Gap.TEXT);
    boolean withoutLabels = gaps.contains(Gap.LABELS);
    return switch (dimension) {
      case LABEL -> withoutLabels;
      case USER, ACCOUNT -> gaps.contains(Gap.USER);
      case PROJECT -> gaps.contains(Gap.PROJECT);
      case TEAM -> withoutLabels || gaps.contains(Gap.USER) || gaps.contains(Gap.PROJECT);
      case FINGERPRINT -> withoutText;
      case TOOL -> gaps.contains(Gap.TOOL) && (withoutText || withoutLabels);
      case ORIGIN, WORKLOAD -> gaps.contains(Gap.ORIGIN) && (withoutText || withoutLabels);
      case STATEMENT -> billedQuery && billing.facts().statementType() == null;
      case TABLE, DATASET -> billedQuery && gaps.contains(Gap.TABLES);
      case LOCATION, DAY, WRITTEN_TABLE, WRITTEN_DATASET -> false;
    };
  }
}
