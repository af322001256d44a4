package dev.querytab.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What someone who holds a data directory could read in it. */
final class StoreFileBytes {
  private StoreFileBytes() {}

  /** Shows free space too, but not what DuckDB has compressed. */
  static String of(Path fileOrDirectory) throws IOException {
    StringBuilder bytes = new StringBuilder();
    try (Stream<Path> paths = Files.walk(fileOrDirectory)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        bytes.append(Files.readString(file, ISO_8859_1));
      }
    }
    return bytes.toString();
  }

  static String rows(Path data) {
    try (Store store = Store.open(data)) {
      return column(store, "SHOW TABLES").stream()
          .flatMap(
              table -> column(store, "SELECT CAST(t AS VARCHAR) FROM " + table + " t").stream())
          .collect(Collectors.joining("\n"))
          .replace("\\'", "'");
    }
  }

  static List<String> column(Store store, String query) {
    return store.read(handle -> handle.createQuery(query).mapTo(String.class).list());
  }
}
