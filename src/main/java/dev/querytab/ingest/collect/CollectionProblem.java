package dev.querytab.ingest.collect;

import org.jdbi.v3.core.mapper.PropagateNull;
import org.jspecify.annotations.Nullable;

/**
 * Why a view could not be read, and what to do about it.
 *
 * @param detail Google's own words
 * @param fix commands or SQL to copy
 */
public record CollectionProblem(
    @PropagateNull Kind kind, String summary, String detail, @Nullable String fix) {
  /** The causes that we can tell apart. */
  public enum Kind {
    NO_CREDENTIALS,
    MISSING_ROLE,
    API_DISABLED,
    BILLING_DISABLED,
    NO_SUCH_PROJECT,
    WRONG_LOCATION,
    STORAGE_NOT_ENABLED,
    CAP_REACHED,
    QUOTA_REACHED,
    ALLOWANCE_USED_UP,
    UNAVAILABLE,
    /** The read worked, and found nothing but our own queries. */
    NO_JOBS,
    /** The read worked, and the summary says what it found. */
    REMARK,
    OTHER
  }

  static CollectionProblem remark(String summary) {
    return new CollectionProblem(Kind.REMARK, summary, "", null);
  }

  /** The text, and below it any commands, indented for a terminal. */
  static String withFix(String text, @Nullable String fix) {
    return fix == null ? text : text + "\n" + fix.indent(4).stripTrailing();
  }

  public boolean isFailure() {
    return kind != Kind.NO_JOBS && kind != Kind.REMARK;
  }
}
