package dev.querytab.app.pages;

import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.querytab.app.output.DataTable;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.facts.Accounts;
import dev.querytab.model.format.Formats;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Declares a table once, for the page and its CSV. A modifier applies to the last column added. */
final class GridBuilder<T> {
  private static final class Column<T> {
    final DataTable.Field field;
    final Function<T, @Nullable Object> value;
    Function<T, @Nullable String> shownAs = row -> null;
    Function<T, @Nullable String> link = row -> null;
    Function<T, String> after = row -> "";
    Function<T, @Nullable String> detail = row -> null;
    Function<T, @Nullable PageUrl> open = row -> null;
    Function<T, @Nullable String> sparkline = row -> null;
    Function<T, String> tone = row -> "";
    @Nullable ToDoubleFunction<T> bar;
    @Nullable PageUrl sortLink;
    @Nullable String sorted;
    String style;

    Column(DataTable.Field field, Function<T, @Nullable Object> value) {
      this.field = field;
      this.value = value;
      this.style =
          field.type() == Display.TEXT ? "text" : field.type() == Display.TIME ? "time" : "number";
    }
  }

  private final Iterable<T> items;
  private final List<Column<T>> columns = new ArrayList<>();
  private @Nullable String subject;
  private String ifEmpty = "";

  /** The items are iterated once. For a CSV that is when it is written, and none is kept. */
  GridBuilder(Iterable<T> items) {
    this.items = items;
  }

  GridBuilder<T> add(
      String name, String heading, Display type, Function<T, @Nullable Object> value) {
    columns.add(new Column<>(new DataTable.Field(name, heading, type), value));
    return this;
  }

  GridBuilder<T> text(String name, String heading, Function<T, @Nullable Object> value) {
    return add(name, heading, Display.TEXT, value);
  }

  GridBuilder<T> money(String name, String heading, Function<T, @Nullable Object> value) {
    return add(name, heading, Display.MONEY, value);
  }

  GridBuilder<T> count(String name, String heading, Function<T, @Nullable Object> value) {
    return add(name, heading, Display.COUNT, value);
  }

  GridBuilder<T> bytes(String name, String heading, Function<T, @Nullable Object> value) {
    return add(name, heading, Display.BYTES, value);
  }

  GridBuilder<T> share(String name, String heading, Function<T, @Nullable Object> value) {
    return add(name, heading, Display.SHARE, value);
  }

  GridBuilder<T> csvOnly(String name, Function<T, @Nullable Object> value) {
    columns.add(new Column<>(new DataTable.Field(name, null, Display.TEXT), value));
    return this;
  }

  /** The cell's text on the page. Where it is null, the value is shown as its type says. */
  GridBuilder<T> shownAs(Function<T, @Nullable String> text) {
    last().shownAs = text;
    return this;
  }

  /** For a column in which null means that there is no value, not that it is unknown. */
  GridBuilder<T> dashIfNull() {
    Function<T, @Nullable Object> value = last().value;
    return shownAs(row -> value.apply(row) == null ? "-" : null);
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

  /** Draws a {@link Sparklines} path, for which the cell's text is the label. */
  GridBuilder<T> sparkline(Function<T, @Nullable String> path) {
    last().sparkline = path;
    return this;
  }

  GridBuilder<T> sortable(PageUrl target, @Nullable String sorted) {
    last().sortLink = target;
    last().sorted = sorted;
    return this;
  }

  /** A CSS class that depends on the row. */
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

  GridBuilder<T> downloadAs(String fileSubject) {
    subject = fileSubject;
    return this;
  }

  GridBuilder<T> ifEmpty(String reason) {
    ifEmpty = reason;
    return this;
  }

  Grid build(PageRequest request, String id) {
    List<DataTable.Field> fields = columns.stream().map(column -> column.field).toList();
    if (request.wantsCsv()) {
      return Grid.download(
          id, subject, new DataTable(fields, Iterables.transform(items, this::values)));
    }
    List<T> rows = Lists.newArrayList(items);
    List<List<@Nullable Object>> values = rows.stream().map(this::values).toList();
    List<Grid.Heading> headings = new ArrayList<>();
    List<List<Grid.Cell>> cells =
        rows.stream().<List<Grid.Cell>>map(row -> new ArrayList<>()).toList();
    for (int index = 0; index < columns.size(); index++) {
      Column<T> column = columns.get(index);
      String heading = column.field.heading();
      if (heading != null) {
        headings.add(new Grid.Heading(heading, column.style, url(column.sortLink), column.sorted));
        double longest =
            column.bar == null ? 0 : rows.stream().mapToDouble(column.bar).max().orElse(0);
        for (int row = 0; row < rows.size(); row++) {
          Object value = values.get(row).get(index);
          cells.get(row).add(cell(column, rows.get(row), value, longest, request.formats()));
        }
      }
    }
    String csvHref = request.url().with("csv", id).href();
    return new Grid(id, subject, new DataTable(fields, values), headings, cells, csvHref, ifEmpty);
  }

  private List<@Nullable Object> values(T row) {
    return columns.stream().<@Nullable Object>map(column -> column.value.apply(row)).toList();
  }

  private Grid.Cell cell(
      Column<T> column, T row, @Nullable Object value, double longestBar, Formats formats) {
    Display type = column.field.type();
    String tone =
        value == null
            ? " quiet"
            : type == Display.CHANGE ? direction(((Number) value).doubleValue()) : "";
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
        bar,
        column.sparkline.apply(row));
  }

  private static String direction(double change) {
    return change > 0 ? " up" : change < 0 ? " down" : " quiet";
  }

  private Column<T> last() {
    return columns.get(columns.size() - 1);
  }

  private static @Nullable String url(@Nullable PageUrl target) {
    return target == null ? null : target.href();
  }
}
