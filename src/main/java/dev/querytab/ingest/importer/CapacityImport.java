package dev.querytab.ingest.importer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.config.CollectSettings;
import dev.querytab.ingest.rows.CommitmentRows;
import dev.querytab.ingest.rows.ExportColumn;
import dev.querytab.ingest.rows.ExportMetadata;
import dev.querytab.ingest.rows.ProjectLocation;
import dev.querytab.ingest.rows.ReservationRows;
import dev.querytab.ingest.rows.SlotRows;
import dev.querytab.ingest.rows.TimeRanges;
import dev.querytab.model.facts.CapacityRange;
import dev.querytab.model.facts.CommitmentChange;
import dev.querytab.model.facts.Location;
import dev.querytab.model.facts.ReservationPeriod;
import dev.querytab.store.Store;
import dev.querytab.store.capacity.CapacityFacts;
import dev.querytab.store.capacity.StoredCommitments;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Imports reservations, commitments or slot use. */
final class CapacityImport extends ExportImport {

  CapacityImport(FileRows file, ImportOptions options, Store store) {
    super(file, options, store);
  }

  ImportReport reservations() {
    ReservationRows rows = new ReservationRows();
    ExportMetadata metadata = file.readAll(rows);
    if (!file.has(ExportColumn.PERIOD_AUTOSCALE_SLOT_SECONDS)
        && !file.has(ExportColumn.PER_SECOND_DETAILS)) {
      throw file.refused(
          "column period_autoscale_slot_seconds is missing, so what autoscaling cost is unknown. Export it too, as queries/bigquery/reservations.sql does");
    }
    Range<Instant> stated = metadata.window(ChronoUnit.HOURS);
    Map<ProjectLocation, RangeSet<Instant>> covered = rows.shown();
    if (stated != null) {
      Range<Instant> minutes = withinHistory(stated, metadata, ChronoUnit.MINUTES);
      covered.replaceAll((place, shown) -> TreeRangeSet.create(List.of(minutes)));
    } else {
      Instant settled =
          options.savedAt().minus(TimeRanges.VIEW_LAG).truncatedTo(ChronoUnit.MINUTES);
      covered.values().forEach(shown -> shown.remove(Range.atLeast(settled)));
      notes.add(
          "Taken to hold every reservation of its administration project, in the minutes that it shows.");
      if (covered.values().stream().anyMatch(shown -> shown.asRanges().size() != 1)) {
        notes.add(
            "Some minutes lack a row, and stay unknown. All the rows of queries/bigquery/reservations.sql settle them.");
      }
      if (!file.has(ExportColumn.IS_CREATION_REGION) && !file.has(ExportColumn.BASELINE_SLOTS)) {
        notes.add(
            "No is_creation_region: a failover reservation's baseline would count in both its locations.");
      }
    }
    CapacityFacts facts = rows.periods(covered, store.read(CapacityFacts::collectedRanges));
    facts.write(store);
    long minutes = facts.periods().stream().mapToLong(ReservationPeriod::minutes).sum();
    return report("reservation minutes", minutes);
  }

  ImportReport commitments() {
    CommitmentRows rows = new CommitmentRows(options.project(), defaultLocation());
    Instant exportedAt = file.readAll(rows).exportedAt();
    if (locationIsAssumed()) {
      notes.add(ASSUMED_US);
    }
    if (exportedAt != null) {
      rows.wholeView(rows.places(), exportedAt, store.read(StoredCommitments::live)).write(store);
    } else {
      List<CapacityRange> shown =
          rows.places().stream().map(place -> shownRange(place, rows.changes())).toList();
      CapacityFacts.ofCommitments(rows.changes(), shown).write(store);
      notes.add(
          "Whether there are other commitments, or later changes to these, stays unknown. queries/bigquery/export-commitments.sql settles that.");
    }
    return report("commitment changes", rows.changes().size());
  }

  /** From a project's first change to its last, but no earlier than the view keeps deleted ones. */
  private CapacityRange shownRange(ProjectLocation place, List<CommitmentChange> changes) {
    List<Instant> times =
        changes.stream()
            .filter(
                change ->
                    place.equals(new ProjectLocation(change.adminProject(), change.location())))
            .map(CommitmentChange::at)
            .toList();
    Instant oldestKept = CommitmentRows.knownAt(options.savedAt()).lowerEndpoint();
    Instant from = Comparators.max(Collections.min(times), oldestKept);
    return place.range(
        CapacityRange.Kind.COMMITMENTS, TimeRanges.between(from, Collections.max(times)));
  }

  ImportReport slots() {
    SlotRows rows = new SlotRows(options.project());
    ExportMetadata metadata = file.readAll(rows);
    if (!file.has(ExportColumn.SLOT_MS_BY_SECOND)) {
      require(ExportColumn.PERIOD_SLOT_MS, "it holds the slot time");
      // JSON may omit a column that is always NULL. project_number shows that all were selected.
      if (!file.has(ExportColumn.PROJECT_NUMBER)) {
        require(ExportColumn.STATEMENT_TYPE, "a script would count twice without it");
        require(ExportColumn.JOB_TYPE, "free loads would count without it");
        require(ExportColumn.RESERVATION_ID, "it tells whose slots were used");
      }
    }
    String location = rows.location() != null ? rows.location() : options.location();
    if (location == null) {
      notes.add(ASSUMED_US);
    }
    Range<Instant> stated = metadata.window(ChronoUnit.MINUTES);
    Map<String, Range<Instant>> covered = new HashMap<>(rows.shown());
    if (stated == null) {
      notes.add(
          "Taken to hold every job of its projects, from each one's first second to its last.");
    } else {
      covered.replaceAll((project, shown) -> withinHistory(stated, metadata, ChronoUnit.SECONDS));
    }
    List<CapacityRange> stored = store.read(CapacityFacts::collectedRanges);
    CapacityFacts facts =
        rows.minutes(requireNonNullElse(location, Location.DEFAULT), covered, stored);
    facts.write(store);
    return report("slot-use minutes", facts.minutes().size());
  }

  private void require(ExportColumn column, String reason) {
    if (!file.has(column)) {
      throw file.refused(
          "column %s is missing, and %s. Export it too, or use queries/bigquery/slot-timeline.sql"
              .formatted(column, reason));
    }
  }

  /** The stated window, rounded up, less any time that the view no longer had rows for. */
  private static Range<Instant> withinHistory(
      Range<Instant> stated, ExportMetadata metadata, ChronoUnit unit) {
    Instant oldestKept = CollectSettings.oldestKept(requireNonNull(metadata.exportedAt()));
    Instant from =
        Comparators.max(stated.lowerEndpoint(), TimeRanges.ceiling(oldestKept, ChronoUnit.HOURS));
    return TimeRanges.between(
        TimeRanges.ceiling(from, unit), TimeRanges.ceiling(stated.upperEndpoint(), unit));
  }
}
