package dev.querytab.analysis.explain;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.model.filter.Dimension;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One story in a change of spend, at the level where it is one story.
 *
 * @param dimension null for a row that gathers what is left, or all one-off queries
 * @param name null likewise
 * @param firstDay when it began; null if no day stands out
 * @param table what its queries all read, where that may be why they changed
 * @param detail the sentence, less the name with which it begins
 * @param children they sum to the delta, if there are any
 */
public record Cause(
    @Nullable Dimension dimension,
    @Nullable String key,
    @Nullable String name,
    Kind kind,
    BigDecimal delta,
    @Nullable LocalDate firstDay,
    @Nullable String table,
    String detail,
    List<Cause> children) {

  /** What happened. */
  public enum Kind {
    NEW,
    STOPPED,
    EDITED,
    MORE_RUNS,
    FEWER_RUNS,
    HEAVIER,
    LIGHTER,
    /** The same work at another price, as after a move into a reservation. */
    PRICE,
    MIXED,
    /** No claim is made. */
    OTHER;

    /** The kind of a part of such a change, which makes no claim if it went the other way. */
    Kind ofPart(BigDecimal amount) {
      return switch (this) {
        case NEW, MORE_RUNS, HEAVIER -> amount.signum() > 0 ? this : OTHER;
        case STOPPED, FEWER_RUNS, LIGHTER -> amount.signum() < 0 ? this : OTHER;
        default -> this;
      };
    }

    public String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static final Comparator<Cause> LARGEST_FIRST =
      Comparator.comparing((Cause cause) -> cause.delta.abs()).reversed();

  public static Cause unnamed(BigDecimal delta, String sentence, List<Cause> children) {
    return new Cause(null, null, null, Kind.OTHER, delta, null, null, sentence, children);
  }

  /** A cause, at its depth below the top level. */
  public record Nested(int level, Cause cause) {}

  /** Each cause followed by its children, down to a level; the top is 1. */
  public static List<Nested> flatten(List<Cause> causes, int levels) {
    return nested(causes, 1, levels).toList();
  }

  private static Stream<Nested> nested(List<Cause> causes, int level, int last) {
    return level > last
        ? Stream.empty()
        : causes.stream()
            .flatMap(
                cause ->
                    Stream.concat(
                        Stream.of(new Nested(level, cause)),
                        nested(cause.children, level + 1, last)));
  }

  public String sentence() {
    return requireNonNullElse(name, "") + detail;
  }
}
