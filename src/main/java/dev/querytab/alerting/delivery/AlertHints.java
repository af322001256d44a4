package dev.querytab.alerting.delivery;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.alerting.detect.Alert;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.tracking.OpenFinding;
import dev.querytab.savings.tracking.SavingsReport;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;

/** Adds to an alert the open finding that saves most on the query that caused it. */
public final class AlertHints {
  private AlertHints() {}

  public static Alert add(Alert alert, ReadSession session) {
    if (alert.culprit() == null) {
      return alert;
    }
    Condition query = new Condition(Dimension.Kind.FINGERPRINT.dimension(), alert.culprit());
    Formats formats = session.settings().formats();
    return SavingsReport.of(session).openFindings(List.of(query)).stream()
        .map(OpenFinding::finding)
        .max(Comparator.comparing(finding -> requireNonNullElse(finding.saving(), BigDecimal.ZERO)))
        .map(best -> best.title() + " (" + OpenFinding.describeAmount(best, formats) + ")")
        .map(hint -> alert.withDetail("What to change: " + hint + "."))
        .orElse(alert);
  }
}
