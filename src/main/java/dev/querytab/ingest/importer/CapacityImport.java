package dev.querytab.ingest.importer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.config.CollectSettings;
import dev.querytab.ingest.rows.CommitmentRows;
import dev.querytab.ingest.rows.CoveredFacts;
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
import dev.querytab.model.facts.SlotMinute;
import dev.querytab.store.Store;
import dev.querytab.store.capacity.CapacityFacts;
import dev.querytab.store.capacity.StoredCommitments;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One file of reservations, commitments or slot use. */
final class CapacityImport {
  private final FileRows file;
  private final ImportOptions options;
  private final Store store;
  private final List<String> notes = new ArrayList<>();

  CapacityImport(FileRows file, ImportOptions options, Store store) {
    this.file = file;
    this.options = options;
    this.store = store;
  }

  ImportReport reservations() {
    ReservationRows rows = new ReservationRows();
    ExportMetadata claim = file.readAll(rows);
    if (!file.has(ExportColumn.PERIOD_AUTOSCALE_SLOT_SECONDS)
        && !file.has(ExportColumn.PER_SECOND_DETAILS)) {
      throw file.refused(
          "column period_autoscale_slot_seconds is missing, so what autoscaling cost is unknown. Export it too, as queries/bigquery/reservations.sql does");
    }
    Range<Instant> stated = claim.window(ChronoUnit.HOURS);
    Map<ProjectLocation, RangeSet<Instant>> vouched = rows.shown();
    if (stated != null) {
      Range<Instant> minutes =
          TimeRanges.between(
              TimeRanges.ceiling(withinHistory(stated, claim), ChronoUnit.MINUTES),
              TimeRanges.ceiling(stated.upperEndpoint(), ChronoUnit.MINUTES));
      vouched.replaceAll((place, shown) -> TreeRangeSet.create(List.of(minutes)));
    } else {
      vouched
          .values()
          .forEach(shown -> shown.remove(Range.atLeast(settled().truncatedTo(ChronoUnit.MINUTES))));
      notes.add(
          "Taken to hold every reservation of its administration project, in the minutes that it shows.");
      if (vouched.values().stream().anyMatch(shown -> shown.asRanges().size() != 1)) {
        notes.add(
            "Some minutes lack a row, and stay unknown. All the rows of queries/bigquery/reservations.sql settle them.");
      }
      if (!file.has(ExportColumn.IS_CREATION_REGION) && !file.has(ExportColumn.BASELINE_SLOTS)) {
        notes.add(
            "No is_creation_region: a failover reservation's baseline would count in both its locations.");
      }
    }
    CoveredFacts<ReservationPeriod> periods =
        rows.periods(vouched, store.read(CapacityFacts::spans));
    new CapacityFacts(periods.facts(), List.of(), List.of(), periods.spans()).write(store);
    return new ImportReport(
        file.name(),
        "reservation minutes",
        periods.facts().stream().mapToLong(ReservationPeriod::minutes).sum(),
        null,
        notes);
  }

  ImportReport commitments() {
    CommitmentRows rows =
        new CommitmentRows(
            options.project(), requireNonNullElse(options.location(), Location.DEFAULT));
    Instant exportedAt = file.readAll(rows).exportedAt();
    if (options.location() == null && !file.has(ExportColumn.LOCATION)) {
      notes.add(FileRows.ASSUMED_US);
    }
    CoveredFacts<CommitmentChange> changes =
        exportedAt != null
            ? rows.wholeView(rows.places(), exportedAt, store.read(StoredCommitments::live))
            : new CoveredFacts<>(
                rows.changes(),
                rows.places().stream().map(place -> shownSpan(place, rows.changes())).toList());
    new CapacityFacts(List.of(), changes.facts(), List.of(), changes.spans()).write(store);
    if (exportedAt == null) {
      notes.add(
          "Whether there are other commitments, or later changes to these, stays unknown. queries/bigquery/export-commitments.sql settles that.");
    }
    return new ImportReport(file.name(), "commitment changes", rows.changes().size(), null, notes);
  }

  /** From its first change to its last, as far as a deleted commitment would still have shown. */
  private CapacityRange shownSpan(ProjectLocation place, List<CommitmentChange> changes) {
    List<Instant> times =
        changes.stream()
            .filter(
                change ->
                    place.equals(new ProjectLocation(change.adminProject(), change.location())))
            .map(CommitmentChange::at)
            .toList();
    Instant from =
        Collections.max(
            List.of(
                Collections.min(times), CommitmentRows.knownAt(options.savedAt()).lowerEndpoint()));
    return place.span(
        CapacityRange.Kind.COMMITMENTS, TimeRanges.between(from, Collections.max(times)));
  }

  ImportReport slots() {
    SlotRows rows = new SlotRows(options.project());
    ExportMetadata claim = file.readAll(rows);
    if (!file.has(ExportColumn.SLOT_MS_BY_SECOND)) {
      require(ExportColumn.PERIOD_SLOT_MS, "it holds the slot time");
      // JSON may leave out a column that is NULL in every row, but then project_number shows a
      // SELECT *.
      if (!file.has(ExportColumn.PROJECT_NUMBER)) {
        require(ExportColumn.STATEMENT_TYPE, "a script would count twice without it");
        require(ExportColumn.JOB_TYPE, "free loads would count without it");
        require(ExportColumn.RESERVATION_ID, "it tells whose slots were used");
      }
    }
    String location = rows.location() != null ? rows.location() : options.location();
    if (location == null) {
      notes.add(FileRows.ASSUMED_US);
    }
    Range<Instant> stated = claim.window(ChronoUnit.MINUTES);
    if (stated == null) {
      notes.add(
          "Taken to hold every job of its projects, from each one's first second to its last.");
    }
    Map<String, Range<Instant>> vouched = new HashMap<>(rows.shown());
    vouched.replaceAll(
        (project, shown) ->
            stated != null
                ? TimeRanges.between(
                    TimeRanges.ceiling(withinHistory(stated, claim), ChronoUnit.SECONDS),
                    TimeRanges.ceiling(stated.upperEndpoint(), ChronoUnit.SECONDS))
                : shown);
    CoveredFacts<SlotMinute> minutes =
        rows.minutes(
            requireNonNullElse(location, Location.DEFAULT),
            vouched,
            store.read(CapacityFacts::spans));
    new CapacityFacts(List.of(), List.of(), minutes.facts(), minutes.spans()).write(store);
    return new ImportReport(file.name(), "slot-use minutes", minutes.facts().size(), null, notes);
  }

  private void require(ExportColumn column, String reason) {
    if (!file.has(column)) {
      throw file.refused(
          "column "
              + column
              + " is missing, and "
              + reason
              + ". Export it too, or use queries/bigquery/slot-timeline.sql");
    }
  }

  /** A query may ask for more than the view keeps, and its silence then says nothing. */
  private static Instant withinHistory(Range<Instant> stated, ExportMetadata claim) {
    Instant oldestKept =
        requireNonNull(claim.exportedAt()).minus(Duration.ofDays(CollectSettings.HISTORY_DAYS));
    return Collections.max(
        List.of(stated.lowerEndpoint(), TimeRanges.ceiling(oldestKept, ChronoUnit.HOURS)));
  }

  private Instant settled() {
    return options.savedAt().minus(TimeRanges.VIEW_LAG);
  }
}
