package dev.querytab.app.output;

import dev.querytab.model.format.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/** CSV that is safe to open in a spreadsheet. Unknown is an empty cell. */
public final class Csv {
  /** Where a formula could start: at a cell's start, or after a separator of some locale. */
  private static final Pattern FORMULA =
      Pattern.compile("(^|[;\\t\\r\\n])(?=[\\s\"]{0,20}[=+\\-@＝＋－＠])");

  private Csv() {}

  /** Leaves the destination open. */
  public static void write(DataTable table, Appendable out) {
    try {
      CSVPrinter printer =
          new CSVPrinter(out, CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get());
      printer.printRecord(table.fields().stream().map(field -> escapeFormulas(field.name())));
      for (List<@Nullable Object> row : table.rows()) {
        printer.printRecord(row.stream().map(Csv::cell));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static @Nullable String cell(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    return value instanceof Number number
        ? Json.plain(number).toPlainString()
        : escapeFormulas(value.toString());
  }

  private static String escapeFormulas(String text) {
    return FORMULA.matcher(text.stripLeading()).replaceAll("$1'");
  }
}
