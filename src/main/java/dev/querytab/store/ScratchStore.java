package dev.querytab.store;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A store in a private temporary directory, which goes when it is closed or the process is stopped.
 */
public final class ScratchStore implements AutoCloseable {
  private final Path directory;
  private final Thread onStop = new Thread(this::delete);
  private final Store store;

  public ScratchStore() {
    try {
      directory = Files.createTempDirectory("querytab-");
    } catch (IOException e) {
      throw new StoreException("Cannot make a temporary directory: " + e, e);
    }
    Runtime.getRuntime().addShutdownHook(onStop);
    store = Store.open(directory);
  }

  public Store store() {
    return store;
  }

  @Override
  public void close() {
    store.close();
    delete();
    Runtime.getRuntime().removeShutdownHook(onStop);
  }

  private void delete() {
    try {
      MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw new StoreException("Cannot remove " + directory + ": " + e, e);
    }
  }
}
