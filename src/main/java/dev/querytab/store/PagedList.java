package dev.querytab.store;

import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jdbi.v3.core.Handle;

/**
 * A result too large for the heap, read a page at a time. Such a list is valid only while its
 * connection is open; one that fits in a page is an ordinary list.
 */
public final class PagedList<T> extends AbstractList<T> implements RandomAccess {
  public static final int PAGE = 2000;

  private static final AtomicLong TABLES = new AtomicLong();

  private final int size;
  private final IntFunction<List<T>> pageFrom;
  private List<T> page = List.of();
  private int pageStart;

  private PagedList(int size, IntFunction<List<T>> pageFrom) {
    this.size = size;
    this.pageFrom = pageFrom;
  }

  /**
   * The items of a query.
   *
   * @param query its column "position" numbers the items from 0; an item may have several rows
   * @param limit no fewer than there are items
   * @param reader runs a query for some of those rows, which come in order, and makes their items
   */
  public static <T> List<T> of(
      Handle handle, String query, int limit, Function<String, List<T>> reader) {
    if (limit <= PAGE) {
      return reader.apply("FROM (" + query + ") ORDER BY position");
    }
    String table = "paged_" + TABLES.incrementAndGet();
    Sql.execute(
        handle,
        "a long list",
        "CREATE TEMP TABLE " + table + " AS FROM (" + query + ") ORDER BY position");
    String count = "SELECT coalesce(max(position) + 1, 0) FROM " + table;
    String rows = "FROM " + table + " WHERE position >= %s AND position < %s ORDER BY position";
    return paged(
        handle.select(count).mapTo(int.class).one(),
        first -> reader.apply(rows.formatted(first, first + PAGE)));
  }

  /** Converts a list by a function that is given a page at a time, and keeps its length. */
  public static <S, T> List<T> mapPages(List<S> items, Function<List<S>, List<T>> mapper) {
    return paged(
        items.size(),
        first ->
            mapper.apply(List.copyOf(items.subList(first, Math.min(items.size(), first + PAGE)))));
  }

  private static <T> List<T> paged(int size, IntFunction<List<T>> pageFrom) {
    return size <= PAGE ? pageFrom.apply(0) : new PagedList<>(size, pageFrom);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public T get(int index) {
    Objects.checkIndex(index, size);
    if (index < pageStart || index >= pageStart + page.size()) {
      page = pageFrom.apply(index / PAGE * PAGE);
      pageStart = index / PAGE * PAGE;
    }
    return page.get(index - pageStart);
  }
}
