package dev.querytab.ingest.importer;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The formats that we read, each told by the ending of a file's name. */
enum FileFormat {
  JSON,
  CSV,
  PARQUET;

  private static final Pattern ENDING =
      Pattern.compile("(?s).*\\.(json|jsonl|ndjson|csv|tsv|parquet)(\\.gz|\\.gzip)?");

  static Optional<FileFormat> of(String name) {
    Matcher ending = ENDING.matcher(name.toLowerCase(Locale.ROOT));
    if (!ending.matches()) {
      return Optional.empty();
    }
    return Optional.of(
        switch (ending.group(1)) {
          case "parquet" -> PARQUET;
          case "csv", "tsv" -> CSV;
          default -> JSON;
        });
  }

  String ending() {
    return name().toLowerCase(Locale.ROOT);
  }

  static boolean isGzipped(String name) {
    return name.matches("(?is).*\\.(gz|gzip)");
  }
}
