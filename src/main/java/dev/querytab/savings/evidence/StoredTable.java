package dev.querytab.savings.evidence;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.storagecost.BillingModelCosts;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.Datasets;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.pricing.Pricing;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A table as of its project's newest storage snapshot, with what the 92 days before show of it.
 *
 * @param dataset as project.dataset
 * @param costs unknown for a clone or a table snapshot
 * @param day the day of that storage snapshot
 * @param firstSeen its first snapshot in those 92 days
 * @param resizedOn the last day on which its size changed
 * @param daysToGrow how long it would have taken to reach its size, if a week or more of snapshots
 *     shows it growing
 * @param recurringTimeTravel the fewest time-travel bytes in the last 30 days' snapshots; if those
 *     span under a week, at most its fail-safe bytes, which show the week before
 */
public record StoredTable(
    @Nullable String project,
    String location,
    String dataset,
    String shortName,
    @Nullable String type,
    boolean deleted,
    StoredBytes bytes,
    @Nullable BillingModel model,
    BillingModelCosts costs,
    LocalDate day,
    LocalDate firstSeen,
    @Nullable LocalDate created,
    @Nullable LocalDate resizedOn,
    @Nullable Long daysToGrow,
    @Nullable Long recurringTimeTravel) {

  public String name() {
    return dataset + "." + shortName;
  }

  public String datasetId() {
    return dataset.substring(dataset.lastIndexOf('.') + 1);
  }

  /** What it costs a month under its dataset's billing model. */
  public @Nullable BigDecimal cost() {
    return costs.under(model);
  }

  /** What so many physical bytes cost a month at the active rate, which time travel pays. */
  public static @Nullable BigDecimal activePhysicalCost(
      Pricing pricing, String location, @Nullable Long physicalBytes) {
    return pricing.monthly(
        BillingModel.PHYSICAL, location, new StoredBytes(null, null, physicalBytes, 0L, 0L, 0L));
  }

  /** An ordinary table that someone could change or drop: no view, clone or cached result. */
  public boolean isBaseTable() {
    return !deleted
        && (type == null || type.equals("BASE TABLE"))
        && !Datasets.isTemporary(datasetId());
  }

  public boolean isMaterializedView() {
    return !deleted && "MATERIALIZED VIEW".equals(type);
  }

  /** Whether a snapshot shows it to have changed size in the last so many days. */
  public boolean resizedWithin(int days) {
    return resizedOn != null && resizedOn.isAfter(day.minusDays(days));
  }

  public long ageDays() {
    return ChronoUnit.DAYS.between(knownSince(), day);
  }

  /** Sums one measure, such as logical bytes, over those of the tables for which it is known. */
  public static long knownBytes(
      List<StoredTable> tables, Function<StoredBytes, @Nullable Long> measure) {
    return tables.stream()
        .mapToLong(table -> requireNonNullElse(measure.apply(table.bytes), 0L))
        .sum();
  }

  /** The earliest day on which it is known to have existed. */
  private LocalDate knownSince() {
    return created != null && created.isBefore(firstSeen) ? created : firstSeen;
  }

  /**
   * How many days of rows it holds, if a week or more of snapshots shows it growing at a rate that
   * fits its age. Null otherwise, as for a table whose old rows are deleted.
   */
  public @Nullable Long daysOfData() {
    return daysToGrow == null || daysToGrow > 2 * ageDays()
        ? null
        : Math.min(ageDays(), daysToGrow);
  }
}
