package dev.querytab.store;

import dev.querytab.config.BudgetSettings;
import dev.querytab.model.filter.Budget;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;

/** The budgets that were made in the browser. Each is stored as the fields that a config gives. */
public interface BudgetDao {
  static List<Budget> all(Handle handle) {
    return handle.attach(BudgetDao.class).fields().stream().map(BudgetSettings::parse).toList();
  }

  @SqlQuery("SELECT fields FROM budgets ORDER BY name")
  List<String> fields();

  @SqlUpdate("INSERT INTO budgets VALUES (:name, :fields)")
  void add(String name, String fields);

  @SqlUpdate("DELETE FROM budgets WHERE name = :name")
  void remove(String name);
}
