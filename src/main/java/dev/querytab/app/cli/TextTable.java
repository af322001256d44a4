package dev.querytab.app.cli;

import com.google.common.base.Strings;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.querytab.app.output.DataTable;
import dev.querytab.model.format.Formats;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lays an answer's table out for a terminal. */
final class TextTable {
  private static final int MAX_TEXT_WIDTH = 100;

  /** The columns are fitted to this many rows, and any others are printed as they come. */
  private static final int MEASURED_ROWS = 10_000;

  private record Column(int index, String heading, DataTable.Display type, int width) {
    String show(List<@Nullable Object> row, Formats formats) {
      return Invocation.printable(type.show(row.get(index), formats));
    }

    Column widenedTo(String cell) {
      return new Column(index, heading, type, Math.max(width, cell.length()));
    }

    String pad(String cell) {
      return type == DataTable.Display.TEXT
          ? Strings.padEnd(cell, Math.min(width, MAX_TEXT_WIDTH), ' ')
          : Strings.padStart(cell, width, ' ');
    }
  }

  private TextTable() {}

  /** Begins with an empty line. A table without rows prints nothing. */
  static void write(DataTable table, Formats formats, PrintWriter out) {
    Iterator<List<@Nullable Object>> rest = table.rows().iterator();
    List<List<@Nullable Object>> first = Lists.newArrayList(Iterators.limit(rest, MEASURED_ROWS));
    if (first.isEmpty()) {
      return;
    }
    List<Column> columns = columns(table.fields(), first, !rest.hasNext(), formats);
    out.print("\n" + line(columns, Column::heading));
    Iterators.concat(first.iterator(), rest)
        .forEachRemaining(row -> out.print(line(columns, column -> column.show(row, formats))));
  }

  /** After the first three, a column that is known to hold only zeros is left out. */
  private static List<Column> columns(
      List<DataTable.Field> fields,
      List<List<@Nullable Object>> rows,
      boolean allRows,
      Formats formats) {
    List<Column> columns = new ArrayList<>();
    for (int index = 0; index < fields.size(); index++) {
      DataTable.Field field = fields.get(index);
      if (field.heading() == null || (columns.size() >= 3 && allRows && allZero(rows, index))) {
        continue;
      }
      String heading = Invocation.printable(field.heading());
      Column column = new Column(index, heading, field.type(), heading.length());
      for (List<@Nullable Object> row : rows) {
        column = column.widenedTo(column.show(row, formats));
      }
      columns.add(column);
    }
    return columns;
  }

  private static String line(List<Column> columns, Function<Column, String> cell) {
    StringBuilder line = new StringBuilder();
    columns.forEach(column -> line.append(column.pad(cell.apply(column))).append("  "));
    return line.toString().stripTrailing() + "\n";
  }

  private static boolean allZero(List<List<@Nullable Object>> rows, int column) {
    return rows.stream()
        .allMatch(row -> row.get(column) instanceof Number number && number.doubleValue() == 0);
  }
}
