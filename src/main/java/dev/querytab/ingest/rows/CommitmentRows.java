package dev.querytab.ingest.rows;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.Range;
import dev.querytab.model.facts.CapacityRange;
import dev.querytab.model.facts.CommitmentChange;
import dev.querytab.model.facts.Edition;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Replays rows of CAPACITY_COMMITMENT_CHANGES into what each commitment was from each time on. */
public final class CommitmentRows implements Consumer<ExportRow> {
  /** Google keeps a deleted commitment for "a maximum of 41 days", so older times may lack one. */
  private static final Duration DELETED_KEPT = Duration.ofDays(40);

  private static final List<String> ACTIONS = List.of("CREATE", "UPDATE", "DELETE");
  private static final List<String> STATES = List.of("PENDING", "ACTIVE", "FAILED");
  private static final String FLAT_RATE = "_FLAT_RATE";

  private record Moment(ProjectLocation place, String id, Instant at) {}

  /** The stage orders changes that a file gives one time, as bq drops fractions of a second. */
  private record Staged(CommitmentChange change, int stage) {}

  private final @Nullable String project;
  private final String location;
  private final Map<Moment, Staged> changes = new LinkedHashMap<>();
  private final Set<ProjectLocation> places = new HashSet<>();

  /** The project and the location are for rows that name none. */
  public CommitmentRows(@Nullable String project, String location) {
    this.project = project;
    this.location = location;
  }

  /** The time for which the whole view, read at this moment, shows every commitment. */
  public static Range<Instant> knownAt(Instant readAt) {
    return Range.closedOpen(
        readAt.minus(DELETED_KEPT),
        readAt.minus(TimeRanges.VIEW_LAG).truncatedTo(ChronoUnit.MINUTES));
  }

  @Override
  public void accept(ExportRow row) {
    ProjectLocation place =
        new ProjectLocation(
            QualifiedNames.project(row, project), requireNonNullElse(row.location(), location));
    places.add(place);
    // The row that export-commitments.sql adds, so that its file is never empty.
    if (row.has(ExportColumn.EXPORTED_ROWS)
        && row.text(ExportColumn.CAPACITY_COMMITMENT_ID) == null
        && row.text(ExportColumn.ACTION) == null) {
      return;
    }
    String id = row.required(ExportColumn.CAPACITY_COMMITMENT_ID);
    // Under a changed id, a commitment that is also collected would count twice.
    if (id.contains(".") || id.contains(",")) {
      throw row.invalid(
          ExportColumn.CAPACITY_COMMITMENT_ID,
          id
              + " has been rewritten as a number, as in a spreadsheet; import the file as BigQuery wrote it");
    }
    Instant at = row.required(ExportColumn.CHANGE_TIMESTAMP, TimestampParser::parse);
    String action = oneOf(row, ExportColumn.ACTION, ACTIONS);
    String state = oneOf(row, ExportColumn.STATE, STATES);
    String plan = row.required(ExportColumn.COMMITMENT_PLAN).toUpperCase(Locale.ROOT);
    // A flat-rate plan from before editions has another price than the edition's plan of that name.
    if (Objects.equals(row.flag(ExportColumn.IS_FLAT_RATE), true) && !plan.endsWith(FLAT_RATE)) {
      plan += FLAT_RATE;
    }
    Edition edition =
        plan.endsWith(FLAT_RATE)
            ? Edition.find(Strings.nullToEmpty(row.text(ExportColumn.EDITION)))
                .orElse(Edition.ENTERPRISE)
            : ReservationRows.edition(row);
    long slots =
        state.equals("ACTIVE") && !action.equals("DELETE")
            ? row.required(ExportColumn.SLOT_COUNT, CountParser::parse)
            : 0;
    changes.merge(
        new Moment(place, id, at),
        new Staged(
            new CommitmentChange(place.project(), place.location(), id, at, edition, plan, slots),
            ACTIONS.indexOf(action) * STATES.size() + STATES.indexOf(state)),
        (first, second) -> first.stage() > second.stage() ? first : second);
  }

  private static String oneOf(ExportRow row, ExportColumn column, List<String> known) {
    String value = row.required(column).toUpperCase(Locale.ROOT);
    if (!known.contains(value)) {
      throw row.invalid(
          column,
          "\"" + Ascii.truncate(value, 60, "...") + "\" is not one of " + String.join(", ", known));
    }
    return value;
  }

  public List<CommitmentChange> changes() {
    return changes.values().stream().map(Staged::change).toList();
  }

  public Set<ProjectLocation> places() {
    return places;
  }

  /**
   * For rows that are the whole view. A stored commitment that they lack was deleted so long ago
   * that its end has aged out, and must not run on for ever.
   */
  public CoveredFacts<CommitmentChange> wholeView(
      Set<ProjectLocation> read, Instant readAt, List<CommitmentChange> live) {
    Range<Instant> known = knownAt(readAt);
    List<CommitmentChange> all = new ArrayList<>(changes());
    for (CommitmentChange last : live) {
      ProjectLocation place = new ProjectLocation(last.adminProject(), last.location());
      if (read.contains(place)
          && last.at().isBefore(known.lowerEndpoint())
          && changes.keySet().stream()
              .noneMatch(moment -> moment.place().equals(place) && moment.id().equals(last.id()))) {
        all.add(
            new CommitmentChange(
                place.project(),
                place.location(),
                last.id(),
                known.lowerEndpoint(),
                last.edition(),
                last.plan(),
                0));
      }
    }
    return new CoveredFacts<>(
        all,
        read.stream().map(place -> place.span(CapacityRange.Kind.COMMITMENTS, known)).toList());
  }
}
