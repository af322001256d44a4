package dev.querytab.pages;

import static java.util.Objects.requireNonNullElseGet;

import dev.querytab.answers.Table;
import dev.querytab.ledger.Formats;
import dev.querytab.usage.Accounts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Declares a table once, for the page and for its CSV. Each modifier is for the last column added.
 */
final class Listing<T> {
  private static final class Column<T> {
    final Table.Field field;
    final Function<T, @Nullable Object> value;
    Function<T, @Nullable String> shownAs = row -> null;
    Function<T, @Nullable String> link = row -> null;
    Function<T, String> after = row -> "";
    Function<T, @Nullable String> detail = row -> null;
    Function<T, @Nullable Place> open = row -> null;
    Function<T, String> tone = row -> "";
    @Nullable ToDoubleFunction<T> bar;
    @Nullable Place sortLink;
    @Nullable String sorted;
    String style;

    Column(Table.Field field, Function<T, @Nullable Object> value) {
      this.field = field;
      this.value = value;
      this.style =
          field.type() == Table.Display.TEXT
              ? "text"
              : field.type() == Table.Display.TIME ? "time" : "number";
    }
  }

  private final List<T> rows;
  private final List<Column<T>> columns = new ArrayList<>();

  Listing(List<T> rows) {
    this.rows = rows;
  }

  Listing<T> add(
      String name, String heading, Table.Display type, Function<T, @Nullable Object> value) {
    columns.add(new Column<>(new Table.Field(name, heading, type), value));
    return this;
  }

  Listing<T> text(String name, String heading, Function<T, @Nullable Object> value) {
    return add(name, heading, Table.Display.TEXT, value);
  }

  Listing<T> csvOnly(String name, Function<T, @Nullable Object> value) {
    columns.add(new Column<>(new Table.Field(name, null, Table.Display.TEXT), value));
    return this;
  }

  Listing<T> shownAs(Function<T, @Nullable String> text) {
    last().shownAs = text;
    return this;
  }

  Listing<T> link(Function<T, @Nullable Place> place) {
    return href(row -> url(place.apply(row)));
  }

  Listing<T> href(Function<T, @Nullable String> url) {
    last().link = url;
    return this;
  }

  Listing<T> after(Function<T, String> text) {
    last().after = text;
    return this;
  }

  Listing<T> detail(Function<T, @Nullable String> text) {
    last().detail = text;
    return this;
  }

  Listing<T> open(Function<T, @Nullable Place> place) {
    last().open = place;
    return this;
  }

  Listing<T> bar(ToDoubleFunction<T> size) {
    last().bar = size;
    return this;
  }

  Listing<T> sortable(Place place, @Nullable String sorted) {
    last().sortLink = place;
    last().sorted = sorted;
    return this;
  }

  /** A style for each cell of its own. */
  Listing<T> tone(Function<T, String> name) {
    last().tone = row -> " " + name.apply(row);
    return this;
  }

  Listing<T> style(String name) {
    last().style += " " + name;
    return this;
  }

  /** Left out on a phone. */
  Listing<T> minor() {
    return style("minor");
  }

  Table table() {
    Table.Of<T> table = new Table.Of<>();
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
    Table.Display type = column.field.type();
    String tone =
        value == null
            ? " quiet"
            : type == Table.Display.CHANGE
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

  private static @Nullable String url(@Nullable Place place) {
    return place == null ? null : place.url();
  }
}
