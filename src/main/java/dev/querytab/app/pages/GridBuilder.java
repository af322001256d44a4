package dev.querytab.app.pages;

import static java.util.Objects.requireNonNullElseGet;

import dev.querytab.analysis.usage.Accounts;
import dev.querytab.app.output.DataTable;
import dev.querytab.model.format.Formats;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Declares a table once, for the page and for its CSV. Each modifier is for the last column added.
 */
final class GridBuilder<T> {
  private static final class Column<T> {
    final DataTable.Field field;
    final Function<T, @Nullable Object> value;
    Function<T, @Nullable String> shownAs = row -> null;
    Function<T, @Nullable String> link = row -> null;
    Function<T, String> after = row -> "";
    Function<T, @Nullable String> detail = row -> null;
    Function<T, @Nullable PageUrl> open = row -> null;
    Function<T, String> tone = row -> "";
    @Nullable ToDoubleFunction<T> bar;
    @Nullable PageUrl sortLink;
    @Nullable String sorted;
    String style;

    Column(DataTable.Field field, Function<T, @Nullable Object> value) {
      this.field = field;
      this.value = value;
      this.style =
          field.type() == DataTable.Display.TEXT
              ? "text"
              : field.type() == DataTable.Display.TIME ? "time" : "number";
    }
  }

  private final List<T> rows;
  private final List<Column<T>> columns = new ArrayList<>();

  GridBuilder(List<T> rows) {
    this.rows = rows;
  }

  GridBuilder<T> add(
      String name, String heading, DataTable.Display type, Function<T, @Nullable Object> value) {
    columns.add(new Column<>(new DataTable.Field(name, heading, type), value));
    return this;
  }

  GridBuilder<T> text(String name, String heading, Function<T, @Nullable Object> value) {
    return add(name, heading, DataTable.Display.TEXT, value);
  }

  GridBuilder<T> csvOnly(String name, Function<T, @Nullable Object> value) {
    columns.add(new Column<>(new DataTable.Field(name, null, DataTable.Display.TEXT), value));
    return this;
  }

  GridBuilder<T> shownAs(Function<T, @Nullable String> text) {
    last().shownAs = text;
    return this;
  }

  GridBuilder<T> link(Function<T, @Nullable PageUrl> target) {
    return href(row -> url(target.apply(row)));
  }

  GridBuilder<T> href(Function<T, @Nullable String> url) {
    last().link = url;
    return this;
  }

  GridBuilder<T> after(Function<T, String> text) {
    last().after = text;
    return this;
  }

  GridBuilder<T> detail(Function<T, @Nullable String> text) {
    last().detail = text;
    return this;
  }

  GridBuilder<T> open(Function<T, @Nullable PageUrl> target) {
    last().open = target;
    return this;
  }

  GridBuilder<T> bar(ToDoubleFunction<T> size) {
    last().bar = size;
    return this;
  }

  GridBuilder<T> sortable(PageUrl target, @Nullable String sorted) {
    last().sortLink = target;
    last().sorted = sorted;
    return this;
  }

  /** A style for each cell of its own. */
  GridBuilder<T> tone(Function<T, String> name) {
    last().tone = row -> " " + name.apply(row);
    return this;
  }

  GridBuilder<T> style(String name) {
    last().style += " " + name;
    return this;
  }

  /** Left out on a phone. */
  GridBuilder<T> minor() {
    return style("minor");
  }

  DataTable table() {
    DataTable.Of<T> table = new DataTable.Of<>();
    columns.forEach(
        column ->
            table.add(
                column.field.name(), column.field.heading(), column.field.type(), column.value));
    return table.from(rows);
  }

  Grid grid(Formats formats) {
    List<Grid.Heading> headings = new ArrayList<>();
    List<List<Grid.Cell>> cells =
        rows.stream().<List<Grid.Cell>>map(row -> new ArrayList<>()).toList();
    for (Column<T> column : columns) {
      String heading = column.field.heading();
      if (heading != null) {
        headings.add(new Grid.Heading(heading, column.style, url(column.sortLink), column.sorted));
        double longest =
            column.bar == null ? 0 : rows.stream().mapToDouble(column.bar).max().orElse(0);
        for (int index = 0; index < rows.size(); index++) {
          cells.get(index).add(cell(column, rows.get(index), longest, formats));
        }
      }
    }
    return new Grid(headings, cells);
  }

  private Grid.Cell cell(Column<T> column, T row, double longestBar, Formats formats) {
    Object value = column.value.apply(row);
    DataTable.Display type = column.field.type();
    String tone =
        value == null
            ? " quiet"
            : type == DataTable.Display.CHANGE
                ? (((Number) value).doubleValue() > 0 ? " up" : " down")
                : "";
    String bar =
        column.bar == null || longestBar <= 0
            ? null
            : String.valueOf(Math.round(1000 * column.bar.applyAsDouble(row) / longestBar) / 10.0);
    return new Grid.Cell(
        Accounts.shorten(
            requireNonNullElseGet(column.shownAs.apply(row), () -> type.show(value, formats))),
        column.style + tone + column.tone.apply(row),
        column.link.apply(row),
        Accounts.shorten(column.after.apply(row)),
        column.detail.apply(row),
        url(column.open.apply(row)),
        bar);
  }

  private Column<T> last() {
    return columns.get(columns.size() - 1);
  }

  private static @Nullable String url(@Nullable PageUrl target) {
    return target == null ? null : target.href();
  }
}
