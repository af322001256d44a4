package dev.querytab.ingest.collect;

import dev.querytab.store.Store;
import java.nio.file.Path;
import java.util.List;

/**
 * What a store holds of the bill, a line of text for each row, in the forms of {@link BillRows}.
 */
public record StoredBill(Path data) {
  public List<String> periods() {
    return lines(
        "strftime(from_at, '%H:%M'), minutes, baseline_slots, autoscale_slot_seconds, max_slots",
        "reservation_periods ORDER BY reservation, from_at");
  }

  public List<String> changes() {
    return lines(
        "commitment_id, CAST(changed_at AS DATE), plan, slots",
        "commitment_changes ORDER BY commitment_id, changed_at");
  }

  public List<String> slots() {
    return lines(
        "project, location, coalesce(reservation, 'on-demand'), strftime(minute_at, '%H:%M'), slot_ms[1], slot_ms[3], slot_ms[60], list_sum(slot_ms)",
        "slot_minutes ORDER BY project, minute_at");
  }

  public List<String> spans(String kind) {
    return lines(
        "project, location, from_at, until_at",
        "capacity_spans WHERE from_at < until_at AND kind = '"
            + kind
            + "' ORDER BY project, from_at");
  }

  public List<String> invoice() {
    return lines(
        "invoice_month, day, project, location, sum(cost)::DOUBLE, sum(discount_credits)::DOUBLE, sum(other_credits)::DOUBLE",
        "invoice_lines GROUP BY invoice_month, day, project, location ORDER BY invoice_month, day");
  }

  public List<String> usage() {
    return lines(
        "day, project, location, dataset, active_logical, long_term_logical",
        "storage_usage ORDER BY day");
  }

  public List<String> prices() {
    return lines(
        "location, sku, usd, CAST(effective_at AS DATE)",
        "catalog_prices ORDER BY location, sku, effective_at");
  }

  private List<String> lines(String columns, String from) {
    try (Store store = Store.open(data)) {
      return store.read(
          handle ->
              handle
                  .createQuery("SELECT concat_ws(' ', " + columns + ") FROM " + from)
                  .mapTo(String.class)
                  .list());
    }
  }
}
