package dev.querytab.store.coverage;

import com.google.common.collect.Range;
import dev.querytab.store.Sql;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * What a figure lacks because BigQuery sent rows that could not be read, or had no such column. An
 * unreadable job is not here: it is stored, and counts among the jobs that could not be priced.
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
