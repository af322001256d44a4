package dev.querytab.send;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.alert.Alert;
import dev.querytab.ledger.Condition;
import dev.querytab.ledger.Dimension;
import dev.querytab.savings.Savings;
import dev.querytab.savings.Todo;
import dev.querytab.usage.Reading;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;

/** Adds to an alert the best thing known to be done about its cause. */
public final class Hints {
  private Hints() {}

  public static Alert add(Alert alert, Reading reading) {
    if (alert.culprit() == null) {
      return alert;
    }
    return Savings.of(reading)
        .todos(List.of(new Condition(Dimension.Kind.FINGERPRINT.dimension(), alert.culprit())))
        .stream()
        .max(
            Comparator.comparing(
                (Todo todo) -> requireNonNullElse(todo.finding().saving(), BigDecimal.ZERO)))
        .map(
            todo ->
                alert.withDetail(
                    "What to change: "
                        + todo.finding().title()
                        + " ("
                        + Todo.worth(todo.finding(), reading.settings().formats())
                        + ")."))
        .orElse(alert);
  }
}
