package dev.querytab.savings;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.Pace;
import dev.querytab.ledger.Period;
import dev.querytab.price.Terms;
import dev.querytab.usage.Reading;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What has become of earlier findings.
 *
 * @param noticed fixes that nobody told us of
 * @param regressed the ids of fixed findings that are back
 * @param measurements by the key of each fix that has days enough after it
 */
record FollowUp(List<Fix> noticed, List<String> regressed, Map<String, Measurement> measurements) {
  static final FollowUp NONE = new FollowUp(List.of(), List.of(), Map.of());

  /** Older fixes leave the ledger, since so much else has changed by then. */
  static final int LEDGER_DAYS = 365;

  private static final int DAYS_BEFORE = 29;

  /** A finding can outlast its fix by a week, since the rules go by recent runs. */
  private static final int GRACE_DAYS = 8;

  static FollowUp of(Evidence evidence, FindingLog log, Set<String> found, Instant asOf) {
    Reading reading = evidence.reading();
    ZoneId zone = reading.settings().zone();
    LocalDate today = LocalDate.ofInstant(asOf, zone);
    List<Fix> fixes =
        log.fixes().stream()
            .filter(
                fix ->
                    fix.fixedOn().isAfter(today.minusDays(LEDGER_DAYS))
                        && !fix.promise().meter().keys().isEmpty())
            .toList();
    List<FindingLog.Entry> gone =
        log.entries().values().stream()
            .filter(
                entry ->
                    !found.contains(entry.id())
                        && entry.mark() != FindingLog.Mark.DISMISSED
                        && log.fixOf(entry.id()).isEmpty()
                        && !entry.promise().meter().keys().isEmpty())
            .sorted(Comparator.comparing(FindingLog.Entry::id))
            .toList();
    LocalDate earliest =
        Stream.concat(
                fixes.stream().map(Fix::fixedOn),
                gone.stream().map(entry -> earliestFix(entry, zone)))
            .min(Comparator.naturalOrder())
            .filter(today::isAfter)
            .orElse(today);
    Meters meters =
        new Meters(
            reading, evidence.catalog(), new Period(earliest.minusDays(DAYS_BEFORE), today, zone));
    Terms terms = reading.pricing().terms();

    FollowUp followUp = new FollowUp(new ArrayList<>(), new ArrayList<>(), new HashMap<>());
    fixes.forEach(
        fix ->
            Optional.ofNullable(measure(meters, fix))
                .ifPresent(measured -> followUp.measurements.put(fix.key(), measured)));
    for (Fix fix : log.fixes()) {
      Measurement measured = followUp.measurements.get(fix.key());
      if (fix.undoneOn() == null
          && found.contains(fix.findingId())
          && fix.fixedOn().isBefore(today.minusDays(GRACE_DAYS))
          && (fix.noticed()
              || measured == null
              || !measured.holds(fix.promise().amount(terms))
              || fix.fixedOn().isBefore(today.minusDays(Pace.MONTH)))) {
        followUp.regressed.add(fix.findingId());
      }
    }
    for (FindingLog.Entry entry : gone) {
      LocalDate fell = meters.read(entry.promise().meter(), null).fall(earliestFix(entry, zone));
      Fix fix = fell == null ? null : new Fix(entry.id(), entry.promise(), fell, true, null);
      Measurement measured = fix == null ? null : measure(meters, fix);
      // Without a promise, work that merely stopped is no saving of ours.
      if (fix != null
          && measured != null
          && measured.holds(entry.promise().amount(terms))
          && measured.monthlySaving().compareTo(evidence.floor()) >= 0
          && (entry.promise().listUsd() != null || measured.lately().signum() > 0)) {
        followUp.noticed.add(fix);
        followUp.measurements.put(fix.key(), measured);
      }
    }
    return followUp;
  }

  /** A fall before the finding was raised, or last reopened, is not its fix. */
  private static LocalDate earliestFix(FindingLog.Entry entry, ZoneId zone) {
    return LocalDate.ofInstant(
        Collections.max(
            List.of(
                requireNonNullElse(entry.reopenedAt(), entry.firstFound()),
                entry.lastFound().minus(Duration.ofDays(Pace.MONTH)))),
        zone);
  }

  private static @Nullable Measurement measure(Meters meters, Fix fix) {
    return meters.read(fix.promise().meter(), fix.fixedOn()).around(fix.fixedOn(), fix.undoneOn());
  }
}
