package dev.querytab.app.pages;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table as it is shown. */
public record Grid(List<Heading> headings, List<List<Cell>> rows) {
  /**
   * A column's heading.
   *
   * @param sorted "ascending" or "descending" if the rows are in this column's order
   */
  public record Heading(
      String text, String style, @Nullable String href, @Nullable String sorted) {}

  /**
   * A value.
   *
   * @param after text that follows the link
   * @param detail a quieter second line
   * @param open the row's own page
   * @param bar the width in percent of the bar behind it
   */
  public record Cell(
      String text,
      String style,
      @Nullable String href,
      String after,
      @Nullable String detail,
      @Nullable String open,
      @Nullable String bar) {
    public boolean plain() {
      return href == null && after.isEmpty() && detail == null && open == null && bar == null;
    }
  }
}
