package dev.querytab.ledger;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs a figure is about. Conditions on one dimension are alternatives; those on different
 * dimensions must all hold.
 */
public record Filter(Period period, List<Condition> conditions) {
  public Filter {
    conditions = conditions.stream().distinct().toList();
  }

  public static Filter all(Period period) {
    return new Filter(period, List.of());
  }

  public Filter during(Period other) {
    return new Filter(other, conditions);
  }

  /** Narrows to one value, in place of any others of that dimension. */
  public Filter and(Condition condition) {
    Stream<Condition> others =
        conditions.stream().filter(other -> !other.dimension().equals(condition.dimension()));
    return new Filter(period, Stream.concat(others, Stream.of(condition)).toList());
  }

  public Filter without(Condition condition) {
    return new Filter(
        period, conditions.stream().filter(other -> !other.equals(condition)).toList());
  }

  /** Whether the conditions on this dimension, if there are any, let the value through. */
  public boolean allows(Dimension.Kind kind, @Nullable String value) {
    List<Condition> own =
        conditions.stream().filter(condition -> condition.dimension().kind() == kind).toList();
    return own.isEmpty()
        || own.stream().anyMatch(condition -> Objects.equals(condition.value(), value));
  }
}
