package dev.querytab.model.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.List;
import java.util.zip.ZipFile;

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

  /**
   * The names in the folder that holds a file. A class loader cannot list a folder, so this looks
   * in the jar or directory where it finds that file.
   */
  public static List<String> siblingsOf(String path) {
    URL file = Resources.getResource(BundledFiles.class, "/" + path);
    String folder = path.substring(0, path.lastIndexOf('/') + 1);
    try {
      if (!(file.openConnection() instanceof JarURLConnection inJar)) {
        return List.of(new File(file.toURI()).getParentFile().list());
      }
      try (ZipFile jar = new ZipFile(new File(inJar.getJarFileURL().toURI()))) {
        return jar.stream()
            .filter(entry -> entry.getName().startsWith(folder))
            .map(entry -> entry.getName().substring(folder.length()))
            .filter(name -> !name.contains("/"))
            .toList();
      }
    } catch (IOException | URISyntaxException e) {
      throw new IllegalStateException("Cannot list the files beside " + file, e);
    }
  }
}
