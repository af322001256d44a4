package dev.querytab.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.luben.zstd.Zstd;
import dev.querytab.store.texts.PlainTexts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** What someone who holds a data directory could read in it. */
public final class StoreFileBytes {
  private StoreFileBytes() {}

  /** Shows free space too, but not what DuckDB has compressed. */
  public static String of(Path fileOrDirectory) throws IOException {
    StringBuilder bytes = new StringBuilder();
    try (Stream<Path> paths = Files.walk(fileOrDirectory)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        bytes.append(Files.readString(file, ISO_8859_1));
      }
    }
    return bytes.toString();
  }

  /** The rows of every table, the derived ones too, and what is packed in them. */
  public static String rows(Path data) {
    try (Store store = Store.open(data)) {
      Stream<String> rows =
          column(
                  store,
                  "SELECT schema_name || '.' || table_name FROM duckdb_tables() WHERE NOT temporary")
              .stream()
              .flatMap(
                  table ->
                      column(store, "SELECT CAST(t AS VARCHAR) FROM " + table + " t").stream());
      return Stream.concat(rows, store.read(StoreFileBytes::unpacked).stream())
          .collect(Collectors.joining("\n"))
          .replace("\\'", "'");
    }
  }

  private static List<String> unpacked(Handle handle) {
    PlainTexts.STORED.unpack(handle, "true");
    List<String> texts =
        new ArrayList<>(handle.select("SELECT text FROM plain_texts").mapTo(String.class).list());
    texts.add(dictionaries(handle));
    return texts;
  }

  public static String dictionaries(Handle handle) {
    return handle
        .select("SELECT content FROM text_dictionaries")
        .mapTo(byte[].class)
        .map(content -> Zstd.decompress(content, (int) Zstd.getFrameContentSize(content)))
        .map(content -> new String(content, ISO_8859_1))
        .collect(Collectors.joining("\n"));
  }

  static List<String> column(Store store, String query) {
    return store.read(handle -> handle.createQuery(query).mapTo(String.class).list());
  }
}
