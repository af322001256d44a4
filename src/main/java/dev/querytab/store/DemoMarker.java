package dev.querytab.store;

import org.jdbi.v3.core.Handle;

/** The mark that distinguishes the demo's store from one with real data. */
public final class DemoMarker {
  private DemoMarker() {}

  public static void mark(Handle handle) {
    handle.execute("INSERT INTO properties VALUES ('demo', 'true')");
  }

  public static boolean isOn(Handle handle) {
    return Sql.exists(handle, "FROM properties WHERE name = 'demo'");
  }
}
