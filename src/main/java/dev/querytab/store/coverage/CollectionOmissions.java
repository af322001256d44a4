package dev.querytab.store.coverage;

import com.google.common.collect.Range;
import dev.querytab.store.Sql;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * The figures that are inexact if BigQuery sent unreadable rows or lacked a column, each with its
 * views. Jobs are not among them: an unreadable job is stored, and counted as unpriced.
 */
public enum CollectionOmissions {
  CAPACITY_BILL("RESERVATIONS_TIMELINE,CAPACITY_COMMITMENT_CHANGES"),
  STORAGE("TABLE_STORAGE"),
  STORAGE_BY_DAY("TABLE_STORAGE_USAGE_TIMELINE"),
  INVOICE("BILLING_EXPORT");

  private final String views;

  CollectionOmissions(String views) {
    this.views = views;
  }

  /** Sentences to show beside the figure for this time. */
  public List<String> notes(Handle handle, Range<Instant> time) {
    return handle
        .createQuery(Sql.file("coverage/omissions"))
        .bind("views", views)
        .bind("from", time.lowerEndpoint())
        .bind("until", time.upperEndpoint())
        .mapTo(String.class)
        .list();
  }

  /** For a figure of the present, such as table sizes. */
  public List<String> notes(Handle handle) {
    return notes(handle, Range.singleton(Instant.EPOCH));
  }
}
