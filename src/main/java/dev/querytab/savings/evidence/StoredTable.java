package dev.querytab.savings.evidence;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.storagecost.BillingModelCosts;
import dev.querytab.analysis.storagecost.DatasetDay;
import dev.querytab.analysis.storagecost.StorageAnalysis;
import dev.querytab.analysis.storagecost.StorageReport;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.Datasets;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.pricing.Pricing;
import dev.querytab.store.Sql;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table in its project's newest snapshot.
 *
 * @param dataset as project.dataset
 * @param costs unknown for a clone or a snapshot
 * @param day of that snapshot
 * @param firstSeen in the last 92 days
 * @param resizedOn the last day in those on which its size changed
 * @param leastTimeTravel the time-travel bytes that recur: the fewest in the last 30 days'
 *     snapshots, or where those span under a week, no more than fail-safe holds of the week before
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
    @Nullable Long firstSize,
    @Nullable Long leastTimeTravel) {

  static List<StoredTable> all(ReadSession session, StorageReport report) {
    Map<String, DatasetDay> datasets = new HashMap<>();
    report.datasets().forEach(dataset -> datasets.put(dataset.now().name(), dataset.now()));
    Sql.runScript(session.handle(), "analysis/storagecost/views");
    return session
        .query("savings/evidence/tables")
        .map((row, context) -> read(row, datasets, session.pricing()))
        .list();
  }

  private static StoredTable read(ResultSet row, Map<String, DatasetDay> datasets, Pricing pricing)
      throws SQLException {
    String project = row.getString("project");
    String location = row.getString("location");
    String dataset = (project == null ? "" : project + ".") + row.getString("dataset");
    StoredBytes bytes = StorageAnalysis.bytes(row, "");
    LocalDate firstSeen = LocalDate.parse(row.getString("first_day"));
    Instant createdAt = Sql.instant(row, "created_us");
    LocalDate created = createdAt == null ? null : LocalDate.ofInstant(createdAt, ZoneOffset.UTC);
    String otherSize = row.getString("last_other_size_day");
    return new StoredTable(
        project,
        location,
        dataset,
        row.getString("table_name"),
        row.getString("table_type"),
        row.getBoolean("deleted"),
        bytes,
        Optional.ofNullable(datasets.get(dataset)).map(DatasetDay::model).orElse(null),
        row.getBoolean("is_copy")
            ? new BillingModelCosts(null, null)
            : BillingModelCosts.of(pricing, location, bytes),
        LocalDate.parse(row.getString("day")),
        firstSeen,
        created,
        otherSize == null ? null : LocalDate.parse(otherSize).plusDays(1),
        Sql.number(row, "first_size"),
        Sql.number(row, "least_time_travel"));
  }

  public String name() {
    return dataset + "." + shortName;
  }

  public String datasetId() {
    return dataset.substring(dataset.lastIndexOf('.') + 1);
  }

  /** A month's, under its dataset's model. */
  public @Nullable BigDecimal cost() {
    return costs.under(model);
  }

  /** What so many physical bytes cost a month here at the active rate, which time travel pays. */
  public @Nullable BigDecimal activePhysicalCost(Pricing pricing, @Nullable Long physicalBytes) {
    return pricing.monthly(
        BillingModel.PHYSICAL, location, new StoredBytes(null, null, physicalBytes, 0L, 0L, 0L));
  }

  /** An ordinary table that someone could change or drop. */
  public boolean isPlain() {
    return !deleted
        && (type == null || type.equals("BASE TABLE"))
        && !Datasets.isTemporary(datasetId());
  }

  public boolean isMaterializedView() {
    return !deleted && "MATERIALIZED VIEW".equals(type);
  }

  /** Data at the long-term price has not changed for 90 days, so it is at least that old. */
  public boolean olderThan(int days) {
    return !since().isAfter(day.minusDays(days))
        || (days <= 90 && requireNonNullElse(bytes.longTermLogical(), 0L) > 0);
  }

  /** Whether a snapshot shows it to have changed size in the last so many days. */
  public boolean resizedWithin(int days) {
    return resizedOn != null && resizedOn.isAfter(day.minusDays(days));
  }

  /** The earliest day on which it is known to have existed. */
  public LocalDate since() {
    return created != null && created.isBefore(firstSeen) ? created : firstSeen;
  }

  /**
   * How many days of rows it holds, where a week or more of snapshots shows it growing at a pace
   * that fits its age. Null otherwise, as for a table whose old rows are deleted.
   */
  public @Nullable Long daysOfData() {
    Long size = bytes.logical();
    long watched = ChronoUnit.DAYS.between(firstSeen, day);
    if (size == null || firstSize == null || size <= firstSize || watched < RunRate.WEEK) {
      return null;
    }
    long age = ChronoUnit.DAYS.between(since(), day);
    long byGrowth = Math.round((double) size * watched / (size - firstSize));
    return byGrowth > 2 * age ? null : Math.min(age, byGrowth);
  }
}
