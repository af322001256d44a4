package dev.querytab.ingest.importer;

import com.google.common.base.Ascii;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts what DuckDB's readers report into the user's terms. Each text follows the file's name. */
final class ReadFailures {
  static final String NOT_CSV =
      "cannot be read as CSV. Check that it is UTF-8, that it is not cut off, and that every quote is closed";
  static final String CUT_OFF = "breaks off in the middle, so it was cut off. Export it again";

  private static final Pattern MALFORMED_JSON =
      Pattern.compile("Malformed JSON.* in (?:line|record/value) (\\d+): (.*)");

  private ReadFailures() {}

  static String of(FileFormat format, Exception e) {
    String message = String.valueOf(e.getMessage());
    Matcher json = MALFORMED_JSON.matcher(message);
    if (json.find()) {
      // DuckDB counts one too many.
      return ", near row "
          + Math.max(1, Long.parseLong(json.group(1)) - 1)
          + (json.group(2).contains("end of data")
              ? ": " + CUT_OFF
              : json.group(2).contains("utf-8") || json.group(2).contains("UTF-8")
                  ? ": is not UTF-8 text. Save it as UTF-8"
                  : ": is not valid JSON. The file must hold one list of objects, or one object on each line");
    }
    if (message.contains("maximum_object_size")) {
      return ": has a JSON object of over 64 MiB, or one that never ends. Export one object for each row";
    }
    if (message.contains("Out of Memory")) {
      return ": has rows that are too large to read. Export fewer columns";
    }
    return switch (format) {
      case PARQUET -> ": is not a whole Parquet file: it is damaged or cut off. Download it again";
      case CSV -> ": " + NOT_CSV;
      case JSON ->
          ": cannot be read as JSON: "
              + Ascii.truncate(
                  message
                      .replaceFirst("(?s)^.*? Error: ", "")
                      .replaceAll("( in)? file \"[^\"]*\",?", ""),
                  200,
                  "...");
    };
  }

  static String ofCsvLine(long line, @Nullable String column, String errorType) {
    return ", line "
        + line
        + switch (errorType) {
          case "MISSING COLUMNS" ->
              ": has fewer values than the header, and ends before column "
                  + column
                  + ". If it is the last line, the file was cut off";
          case "TOO MANY COLUMNS" ->
              ": has more values than the header. A value with a separator in it must be in quotes";
          case "UNQUOTED VALUE" ->
              ": has a quote that is not closed. If it is the last row, the file was cut off";
          case "LINE SIZE OVER MAXIMUM" ->
              ": is over 8 MiB long, or has a quote that is not closed";
          case "INVALID ENCODING" -> ": is not UTF-8 text. Save the file as UTF-8";
          default -> ": " + NOT_CSV;
        };
  }
}
