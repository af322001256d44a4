package dev.querytab.store;

import dev.querytab.config.BudgetSettings;
import dev.querytab.model.filter.Budget;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** The budgets that were made on the page. */
public final class StoredBudgets {
  private StoredBudgets() {}

  public static List<Budget> all(Handle handle) {
    return handle
        .createQuery(Sql.file("budgets/budgets"))
        .mapTo(String.class)
        .map(BudgetSettings::parseStored)
        .list();
  }
}
