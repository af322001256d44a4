package dev.querytab.alerting.delivery;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.alerting.detect.Alert;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.savings.tracking.OpenFinding;
import dev.querytab.savings.tracking.SavingsReport;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;

/** Adds to an alert the best thing known to be done about its cause. */
public final class AlertHints {
  private AlertHints() {}

  public static Alert add(Alert alert, ReadSession session) {
    if (alert.culprit() == null) {
      return alert;
    }
    return SavingsReport.of(session)
        .todos(List.of(new Condition(Dimension.Kind.FINGERPRINT.dimension(), alert.culprit())))
        .stream()
        .max(
            Comparator.comparing(
                (OpenFinding todo) -> requireNonNullElse(todo.finding().saving(), BigDecimal.ZERO)))
        .map(
            todo ->
                alert.withDetail(
                    "What to change: "
                        + todo.finding().title()
                        + " ("
                        + OpenFinding.worth(todo.finding(), session.settings().formats())
                        + ")."))
        .orElse(alert);
  }
}
