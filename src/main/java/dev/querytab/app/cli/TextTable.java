package dev.querytab.app.cli;

import com.google.common.base.Strings;
import dev.querytab.app.output.DataTable;
import dev.querytab.model.format.Formats;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays an answer's table out for a terminal. */
final class TextTable {
  private static final int MAX_TEXT_WIDTH = 100;

  private TextTable() {}

  /** After the first three, a column that holds only zeros is left out. */
  static String write(DataTable table, Formats formats) {
    List<StringBuilder> lines =
        Stream.generate(StringBuilder::new).limit(table.rows().size() + 1L).toList();
    int shown = 0;
    for (int index = 0; index < table.fields().size(); index++) {
      DataTable.Field field = table.fields().get(index);
      if (field.heading() == null || (shown++ >= 3 && allZero(table, index))) {
        continue;
      }
      List<String> cells = new ArrayList<>(List.of(Invocation.printable(field.heading())));
      for (List<@Nullable Object> row : table.rows()) {
        cells.add(Invocation.printable(field.type().show(row.get(index), formats)));
      }
      int width = cells.stream().mapToInt(String::length).max().orElse(0);
      for (int line = 0; line < lines.size(); line++) {
        String cell = cells.get(line);
        lines
            .get(line)
            .append(
                field.type() == DataTable.Display.TEXT
                    ? Strings.padEnd(cell, Math.min(width, MAX_TEXT_WIDTH), ' ')
                    : Strings.padStart(cell, width, ' '))
            .append("  ");
      }
    }
    return lines.stream()
        .map(line -> line.toString().stripTrailing())
        .collect(Collectors.joining("\n"));
  }

  private static boolean allZero(DataTable table, int column) {
    return table.rows().stream()
        .allMatch(row -> row.get(column) instanceof Number number && number.doubleValue() == 0);
  }
}
