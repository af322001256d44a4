package dev.querytab.ingest.collect;

import org.jspecify.annotations.Nullable;

/**
 * Why a view could not be read, and what to do about it.
 *
 * @param detail Google's own words
 * @param fix commands or SQL to copy
 */
public record CollectionProblem(Kind kind, String summary, String detail, @Nullable String fix) {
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
    /** The read worked, and there is something to tell of it. */
    REMARK,
    OTHER
  }

  public boolean isFailure() {
    return kind != Kind.NO_JOBS && kind != Kind.REMARK;
  }
}
