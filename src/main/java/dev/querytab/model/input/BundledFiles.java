package dev.querytab.model.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Text files that ship inside the application. */
public final class BundledFiles {
  private BundledFiles() {}

  public static String text(String path) {
    try {
      return Resources.toString(Resources.getResource(BundledFiles.class, "/" + path), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
