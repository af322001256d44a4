package dev.querytab.analysis.explain;

import com.google.common.collect.Maps;
import dev.querytab.analysis.spend.Amounts;
import dev.querytab.model.filter.Dimension;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A part of a change that has one explanation, before it is put into words.
 *
 * @param effect what its amounts measure
 * @param day the index of its first day; -1 if none stands out
 * @param amounts by the cell that each is taken from
 * @param parts for like stories that are told as one; otherwise empty
 */
record Story(
    Dimension dimension,
    String key,
    Cause.Kind kind,
    Measure effect,
    int day,
    @Nullable String table,
    Map<WorkCell, BigDecimal> amounts,
    List<Story> parts) {
  /** Which part of its cells' change a story has. */
  enum Measure {
    WHOLE,
    WEIGHT,
    VOLUME
  }

  /** Takes all that is left of the cells' change. */
  static Story whole(
      Dimension dimension, String key, Cause.Kind kind, int day, Collection<WorkCell> cells) {
    return new Story(
        dimension,
        key,
        kind,
        Measure.WHOLE,
        day,
        null,
        Maps.toMap(cells, cell -> cell.unexplained),
        List.of());
  }

  /** One subject's weight and volume, where both went the same way. This one is of weight. */
  Story with(Story volume) {
    Map<WorkCell, BigDecimal> both = new LinkedHashMap<>(amounts);
    volume.amounts.forEach((cell, amount) -> both.merge(cell, amount, BigDecimal::add));
    return new Story(dimension, key, kind, volume.effect, day, table, both, List.of());
  }

  Set<WorkCell> cells() {
    return amounts.keySet();
  }

  BigDecimal delta() {
    return Amounts.sum(amounts.values());
  }

  double size() {
    return Math.abs(delta().doubleValue());
  }

  boolean isOfWorkload() {
    return dimension.kind() == Dimension.Kind.WORKLOAD;
  }
}
