package dev.querytab.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Copies of one migrated, empty store. A copy opens in a third of the time of a new store. */
public final class EmptyStore {
  private static final byte[] FILE = create();

  private EmptyStore() {}

  /** Does nothing if the data directory exists. */
  public static void copyTo(Path data) {
    try {
      if (!Files.exists(data)) {
        Files.write(Files.createDirectories(data).resolve(Store.FILE_NAME), FILE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] create() {
    try (PrivateDirectory data =
        new PrivateDirectory(Path.of(System.getProperty("java.io.tmpdir")))) {
      Store.open(data.path()).close();
      return Files.readAllBytes(data.path().resolve(Store.FILE_NAME));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
