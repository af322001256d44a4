package dev.querytab.ingest.importer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Recognizes files in formats that we do not read, and says what to do instead. */
final class UnsupportedFiles {
  static final String WORKBOOK =
      "is a spreadsheet. Import the file as BigQuery wrote it, since a spreadsheet rounds long numbers; or save the sheet as CSV";

  private static final String AGAIN_AS_JSON = "Run the command again with --format=json";
  private static final String GZIP = "\u001f\u008b";
  private static final int HEAD_BYTES = 8192;

  private record Signature(Pattern pattern, String message) {
    Signature(String pattern, String message) {
      this(Pattern.compile(pattern), message);
    }
  }

  private static final List<Signature> ENDINGS =
      List.of(
          new Signature("(?is).*\\.(xls[xmb]?|ods|numbers|gsheet)$", WORKBOOK),
          new Signature(
              "(?is).*\\.(zip|tar|tgz|tar\\.gz|7z|rar|bz2|xz|zst)$",
              "is an archive that Querytab does not open: it takes a .gz, or a .zip with no other archive in it. Unpack it, and import the files"),
          new Signature(
              "(?is).*\\.sql$",
              "is a query, not its result. Run it in BigQuery, and import what it returns"));

  private static final List<Signature> BEGINNINGS =
      List.of(
          new Signature("(?s)PK\\x03\\x04.*(\\[Content_Types]|xl/|opendocument)", WORKBOOK),
          new Signature("\\xD0\\xCF\\x11\\xE0", WORKBOOK),
          new Signature("PK\\x03\\x04", "is a zip under another name. End its name in .zip"),
          new Signature(GZIP, "is gzipped. End its name in the format and .gz, as in jobs.csv.gz"),
          new Signature("Obj\\x01", "is an Avro file. Export the table as Parquet or JSON instead"),
          new Signature(
              "%PDF",
              "is a PDF. For an invoice, import the Cloud Billing export instead; queries/bigquery/billing-export.sql reads it"),
          new Signature(
              "\\xFF\\xFE|\\xFE\\xFF",
              "is UTF-16 text, as PowerShell's > and Excel's \"Unicode Text\" write it. Save it as UTF-8"),
          new Signature(
              "(?i)\\s*<(!doctype|html|\\?xml)",
              "is a web page, perhaps a sign-in or error page that was saved in place of the export. Download the export again"),
          new Signature(
              "\\s*(\\+-[-+]*\\+\\s|.*\\R *-{3,}( +-{3,})+ *\\R)",
              "is a table that bq drew for the screen. " + AGAIN_AS_JSON),
          new Signature(
              "\\s*(BigQuery error in|Error in query string|ERROR: \\(|FATAL Flags)",
              "holds an error message from bq or gcloud, not rows. Mend what it says, and export again"),
          new Signature(
              "---\\R\\w+:", "is YAML, as gcloud prints unless told otherwise. " + AGAIN_AS_JSON));

  private static final Pattern JSON = Pattern.compile("\\s*(\\[\\s*)*\\{\\s*\"");
  private static final Pattern CSV = Pattern.compile("[\\w\" .]*[,;\\t][\\w\" .]+");

  private UnsupportedFiles() {}

  static String withUnknownEnding(SourceFile file) {
    return message(ENDINGS, file.name())
        .or(() -> byContent(file))
        .orElse(
            "the name must end in .json, .jsonl, .ndjson, .csv, .tsv or .parquet (with .gz after it if gzipped), to say which format it is in, or in .zip");
  }

  /** To be asked only of a file that could not be read, since a title may begin in any way. */
  static Optional<String> byContent(SourceFile file) {
    String head = TidyCopy.withoutNoise(head(file.plain()));
    return message(BEGINNINGS, head)
        .or(
            () ->
                formatOf(head)
                    .filter(format -> FileFormat.of(file.name()).orElse(null) != format)
                    .map(
                        format ->
                            "seems to hold %s. If so, end its name in .%s"
                                .formatted(format, format.ending())));
  }

  private static Optional<FileFormat> formatOf(String head) {
    if (head.startsWith("PAR1")) {
      return Optional.of(FileFormat.PARQUET);
    }
    if (JSON.matcher(head).lookingAt()) {
      return Optional.of(FileFormat.JSON);
    }
    return CSV.matcher(head.stripLeading()).lookingAt()
        ? Optional.of(FileFormat.CSV)
        : Optional.empty();
  }

  static boolean isGzip(Path file) {
    return head(file).startsWith(GZIP);
  }

  private static Optional<String> message(List<Signature> signatures, String text) {
    return signatures.stream()
        .filter(signature -> signature.pattern().matcher(text).lookingAt())
        .map(Signature::message)
        .findFirst();
  }

  /** A file's first bytes, as one character each. */
  static String head(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(HEAD_BYTES), ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
