package dev.querytab.alerting.detect;

import dev.querytab.analysis.usage.CostData;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.config.AlertSettings;
import dev.querytab.config.BudgetSettings;
import dev.querytab.model.filter.Budget;
import dev.querytab.model.input.InputException;
import dev.querytab.store.BudgetDao;
import dev.querytab.store.Store;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The budgets in the config, together with those made in the browser. */
public final class Budgets {
  private Budgets() {}

  /** Where a name is used twice, the config's budget wins. */
  public static List<Budget> all(ReadSession session) {
    AlertSettings alerts = session.settings().alerts();
    Map<String, Budget> byName = new LinkedHashMap<>();
    alerts.budgets().forEach(budget -> byName.put(budget.name(), budget));
    BudgetDao.all(session.handle()).forEach(budget -> byName.putIfAbsent(budget.name(), budget));
    return List.copyOf(byName.values());
  }

  /** Stores a budget, replacing any stored one of the same name. */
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
        .writeRecords(
            handle -> {
              BudgetDao stored = handle.attach(BudgetDao.class);
              stored.remove(budget.name());
              stored.add(budget.name(), fields);
            });
    return budget;
  }

  public static void remove(Store store, String name) {
    store.writeRecords(handle -> handle.attach(BudgetDao.class).remove(name));
  }
}
