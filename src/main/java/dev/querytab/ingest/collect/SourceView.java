package dev.querytab.ingest.collect;

/** What we read from Google, mostly INFORMATION_SCHEMA views. Each succeeds or fails on its own. */
public enum SourceView {
  JOBS("jobs", Use.TOTALS),
  TABLE_STORAGE("table sizes", Use.TOTALS),
  SCHEMATA_OPTIONS("billing models", Use.TOTALS),
  COLUMNS("table layouts", Use.SAVINGS),
  TABLE_OPTIONS("table options", Use.SAVINGS),
  PARTITIONS("partitions", Use.SAVINGS),
  STREAMING_TIMELINE("streaming inserts", Use.SAVINGS),
  WRITE_API_TIMELINE("Storage Write API totals", Use.SAVINGS),
  JOB_STAGES("job stages", Use.SAVINGS),
  JOBS_TIMELINE("slot use by the second", Use.SAVINGS),
  TABLE_STORAGE_USAGE_TIMELINE("storage by day", Use.SHOWBACK),
  BILLING_EXPORT("billing export", Use.INVOICE),
  RESERVATIONS_TIMELINE("reservations", Use.CAPACITY),
  CAPACITY_COMMITMENT_CHANGES("capacity commitments", Use.CAPACITY),
  PRICE_CATALOG("list prices", Use.PRICES);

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

  SourceView(String subject, Use use) {
    this.subject = subject;
    this.use = use;
  }

  public String subject() {
    return subject;
  }

  public Use use() {
    return use;
  }

  /** Whether collect.savings-metadata turns it on and off. */
  boolean metadata() {
    return use == Use.SAVINGS || use == Use.SHOWBACK;
  }

  /** Its failing does not fail a collection. */
  public boolean optional() {
    return use != Use.TOTALS;
  }
}
