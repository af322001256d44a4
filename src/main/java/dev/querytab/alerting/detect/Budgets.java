package dev.querytab.alerting.detect;

import dev.querytab.analysis.usage.CostData;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.config.AlertSettings;
import dev.querytab.config.BudgetSettings;
import dev.querytab.model.filter.Budget;
import dev.querytab.model.input.InputException;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import dev.querytab.store.StoredBudgets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The budgets of the config, and those made on the page. */
public final class Budgets {
  private Budgets() {}

  /** The config wins where both have a name. */
  public static List<Budget> all(ReadSession session) {
    AlertSettings alerts = session.settings().alerts();
    Map<String, Budget> byName = new LinkedHashMap<>();
    alerts.budgets().forEach(budget -> byName.put(budget.name(), budget));
    StoredBudgets.all(session.handle())
        .forEach(budget -> byName.putIfAbsent(budget.name(), budget));
    return List.copyOf(byName.values());
  }

  /** Replaces any made earlier under the same name. */
  public static Budget save(CostData costData, String fields) {
    AlertSettings alerts = costData.settings().alerts();
    Budget budget = BudgetSettings.parse(fields, alerts);
    if (alerts.budgets().stream().anyMatch(other -> other.name().equals(budget.name()))) {
      throw new InputException(
          "The config has a budget called "
              + budget.name()
              + "; change it there, or choose another name");
    }
    costData
        .store()
        .write(
            handle -> {
              handle
                  .createUpdate(Sql.file("alerting/detect/remove-budget"))
                  .bind("name", budget.name())
                  .execute();
              handle
                  .createUpdate(Sql.file("alerting/detect/add-budget"))
                  .bind("name", budget.name())
                  .bind("fields", fields)
                  .execute();
            });
    return budget;
  }

  public static void remove(Store store, String name) {
    store.write(
        handle ->
            handle
                .createUpdate(Sql.file("alerting/detect/remove-budget"))
                .bind("name", name)
                .execute());
  }
}
