package dev.querytab.store;

import java.util.List;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;

/** The addresses of pages that admins have saved by name. */
public interface SavedViewDao {
  /** The address is a path of this site, with its query. */
  record SavedView(String name, String address) {}

  @SqlQuery("SELECT name, address FROM saved_views ORDER BY lower(name), name")
  List<SavedView> all();

  @SqlUpdate("INSERT INTO saved_views VALUES (:name, :address)")
  void add(String name, String address);

  @SqlUpdate("DELETE FROM saved_views WHERE name = :name")
  void remove(String name);
}
