package dev.querytab.ingest.collect;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** What we read from Google, mostly INFORMATION_SCHEMA views. Each succeeds or fails on its own. */
public enum SourceView {
  JOBS("jobs", Use.TOTALS, "jobs"),
  TABLE_STORAGE("table sizes", Use.TOTALS, "table-storage"),
  SCHEMATA_OPTIONS("billing models", Use.TOTALS, "billing-models"),
  COLUMNS("table layouts", Use.SAVINGS, "columns"),
  TABLE_OPTIONS("table options", Use.SAVINGS, "table-options"),
  PARTITIONS("partitions", Use.SAVINGS, "partitions"),
  STREAMING_TIMELINE("streaming inserts", Use.SAVINGS, "streaming"),
  WRITE_API_TIMELINE("Storage Write API totals", Use.SAVINGS, "write-api"),
  JOB_STAGES("job stages", Use.SAVINGS, "job-stages"),
  JOBS_TIMELINE("slot use by the second", Use.SAVINGS, "slot-timeline"),
  TABLE_STORAGE_USAGE_TIMELINE("storage by day", Use.SHOWBACK, "storage-usage"),
  BILLING_EXPORT("billing export", Use.INVOICE, "billing-export"),
  RESERVATIONS_TIMELINE("reservations", Use.CAPACITY, "reservations"),
  CAPACITY_COMMITMENT_CHANGES("capacity commitments", Use.CAPACITY, "commitments"),
  PRICE_CATALOG("list prices", Use.PRICES, null);

  /** What a view is read for. */
  public enum Use {
    TOTALS(""),
    SAVINGS(
        "Only savings rules and what-if replays need this, so no total is affected. It is tried every six hours, unless collect.savings-metadata is false."),
    SHOWBACK(
        "Only the storage in monthly statements needs this. It is tried every six hours, unless collect.savings-metadata is false."),
    INVOICE(
        "Only the comparison with the invoice, and jobs whose bytes are hidden, need this. It is tried every six hours."),
    CAPACITY(
        "The capacity bill needs this; without it, the cost of jobs in reservations is an estimate. It is tried at least every six hours."),
    PRICES(
        "Until it works, the prices that Querytab already has are used. It is tried every six hours, unless collect.catalog-prices is false.");

    private final String ifFailing;

    Use(String ifFailing) {
      this.ifFailing = ifFailing;
    }

    public String ifFailing() {
      return ifFailing;
    }
  }

  private final String subject;
  private final Use use;
  private final @Nullable String file;

  SourceView(String subject, Use use, @Nullable String file) {
    this.subject = subject;
    this.use = use;
    this.file = file;
  }

  public String subject() {
    return subject;
  }

  public Use use() {
    return use;
  }

  /** The name of the view's query under queries/bigquery. The price catalog is an API with none. */
  String file() {
    return requireNonNull(file);
  }

  /** Whether collect.savings-metadata turns the view on and off. */
  boolean metadata() {
    return use == Use.SAVINGS || use == Use.SHOWBACK;
  }

  /** Whether a collection still succeeds when this view fails. */
  public boolean optional() {
    return use != Use.TOTALS;
  }
}
