package dev.querytab.store;

import org.jdbi.v3.core.Handle;

/** Tells the demo's store from a real one. */
public final class DemoMarker {
  private DemoMarker() {}

  public static boolean isOn(Handle handle) {
    return handle.createQuery(Sql.file("demo/is-marked")).mapTo(boolean.class).one();
  }
}
