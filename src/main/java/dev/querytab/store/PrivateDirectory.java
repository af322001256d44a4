package dev.querytab.store;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary directory that only its owner can read. It is deleted on closing, or at exit. */
public final class PrivateDirectory implements AutoCloseable {
  private final Path path;
  private final Thread onStop = new Thread(this::delete);

  public PrivateDirectory(Path parent) {
    try {
      path = Files.createTempDirectory(parent, ".querytab-");
    } catch (IOException e) {
      throw new StoreException("Cannot make a temporary directory in " + parent + ": " + e, e);
    }
    Runtime.getRuntime().addShutdownHook(onStop);
  }

  public Path path() {
    return path;
  }

  @Override
  public void close() {
    delete();
    Runtime.getRuntime().removeShutdownHook(onStop);
  }

  private void delete() {
    try {
      MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw new StoreException("Cannot remove " + path + ": " + e, e);
    }
  }
}
