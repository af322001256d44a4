package dev.querytab.analysis.usage;

import dev.querytab.store.PagedList;
import java.util.ArrayList;
import java.util.List;

/** Some jobs' values in some keys, with what those jobs add up to in a measure. */
public record Amount(Key.Values values, double amount) {
  /**
   * The combinations of the keys with the largest amounts above zero, largest first.
   *
   * @param jobs a relation like {@link Usage#sql}
   * @param measure an aggregate, such as sum(cost)
   */
  public static List<Amount> largest(
      ReadSession session, String jobs, String measure, int limit, Key<?>... keys) {
    List<Key<?>> all = List.of(keys);
    return PagedList.of(
        session.handle(),
        """
        SELECT *, row_number() OVER (ORDER BY amount DESC, %1$s) - 1 AS position
        FROM (SELECT %2$s, CAST(%3$s AS DOUBLE) AS amount FROM %4$s GROUP BY %1$s HAVING amount > 0 ORDER BY amount DESC, %1$s LIMIT %5$s)"""
            .formatted(Key.aliases(all), Key.selectList(all), measure, jobs, limit),
        limit,
        sql -> {
          List<Amount> page = new ArrayList<>();
          session.forEachRow(
              sql, row -> page.add(new Amount(Key.Values.read(all, row), row.real(all.size()))));
          return page;
        });
  }
}
