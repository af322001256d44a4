package dev.querytab.store;

import java.nio.file.Path;

/** A store in the system's temporary directory, which is deleted on closing. */
public final class ScratchStore implements AutoCloseable {
  private final PrivateDirectory directory =
      new PrivateDirectory(Path.of(System.getProperty("java.io.tmpdir")));
  private final Store store = Store.open(directory.path());

  public Store store() {
    return store;
  }

  @Override
  public void close() {
    try (directory) {
      store.close();
    }
  }
}
