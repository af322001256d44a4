package dev.querytab.app.pages;

import dev.querytab.analysis.spend.Spend;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How the reader has sorted, searched and paged one table. A page's main table has the options
 * sort, order, find and page; any other has them after its id, as in datasets.sort=cost.
 *
 * @param rows how many a page has
 */
record GridState(PageUrl url, String id, String prefix, int rows) {
  private enum Order {
    ASCENDING,
    DESCENDING
  }

  private static final Pattern OPTION = Pattern.compile("([\\w-]+\\.)?(sort|order|find|page)");
  private static final int MAX_PAGES = 200;
  private static final int MAX_SEARCH = 500;

  static GridState main(PageUrl url, String id, int rows) {
    return new GridState(url, id, "", rows);
  }

  static GridState of(PageUrl url, String id, int rows) {
    return new GridState(url, id, id + ".", rows);
  }

  static boolean isOption(String name) {
    return OPTION.matcher(name).matches();
  }

  Optional<String> sort() {
    return url.option(prefix + "sort");
  }

  <E extends Enum<E>> E sort(E usual) {
    return url.option(prefix + "sort", usual);
  }

  boolean ascending(boolean usually) {
    return url.option(prefix + "order", usually ? Order.ASCENDING : Order.DESCENDING)
        == Order.ASCENDING;
  }

  /** Empty if there is none. */
  String search() {
    String text = url.option(prefix + "find").orElse("").strip();
    if (text.length() > MAX_SEARCH) {
      throw new InputException("A search is at most " + MAX_SEARCH + " characters long");
    }
    return text;
  }

  /** How many rows come before this page. A download starts at the first. */
  int skipped() {
    return isDownloaded() ? 0 : (page() - 1) * rows;
  }

  /** How many rows to read after those skipped: one more than a page shows that another follows. */
  int limit() {
    return isDownloaded() ? Spend.ALL_ROWS : rows + 1;
  }

  /** How many rows, in their usual order, {@link GridBuilder#buildPaged} needs. */
  int needed() {
    return sort().isPresent() || !search().isEmpty() ? Spend.ALL_ROWS : skipped() + limit();
  }

  String sortedBy(String column, boolean ascending) {
    return href(
        url.with(prefix + "sort", column)
            .with(prefix + "order", ascending ? Order.ASCENDING : Order.DESCENDING));
  }

  Grid.Search searchForm() {
    PageUrl others = url.without(prefix + "find");
    return new Grid.Search(
        url.path() + "#" + id, others.fields(), prefix + "find", search(), href(others));
  }

  /** Null if one page has it all. The count is of all the matching rows, where that is known. */
  Grid.@Nullable Pager pager(int shown, boolean more, @Nullable Long count) {
    int page = page();
    if (page == 1 && !more) {
      return null;
    }
    Long all = count == null && !more ? Long.valueOf(skipped() + (long) shown) : count;
    String place =
        shown == 0
            ? ""
            : Formats.count(skipped() + 1L)
                + "–"
                + Formats.count(skipped() + (long) shown)
                + (all == null ? "" : " of " + Formats.count(all));
    return new Grid.Pager(
        more && page == MAX_PAGES ? place + "; the download has the rest" : place,
        page == 1 ? null : href(url.with(prefix + "page", shown == 0 ? 1 : page - 1)),
        more && page < MAX_PAGES ? href(url.with(prefix + "page", page + 1)) : null);
  }

  private int page() {
    return url.count(prefix + "page", MAX_PAGES).orElse(1);
  }

  boolean isDownloaded() {
    return url.option("csv").filter(id::equals).isPresent();
  }

  private String href(PageUrl target) {
    return target.href() + "#" + id;
  }
}
