package dev.querytab.analysis.spend;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collection;
import java.util.Comparator;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Arithmetic on money, in which null stands for an unknown amount. */
public final class Amounts {
  /** Unknown amounts come last. */
  public static final Comparator<BigDecimal> LARGEST_FIRST =
      Comparator.nullsLast(Comparator.<BigDecimal>reverseOrder());

  private Amounts() {}

  /** The sum of the known amounts; null if none is known, or there are no items. */
  public static <T> @Nullable BigDecimal sumOrNull(
      Collection<T> items, Function<T, @Nullable BigDecimal> amount) {
    return items.stream().map(amount).filter(Objects::nonNull).reduce(BigDecimal::add).orElse(null);
  }

  /** The sum of the known amounts; zero if none is known. */
  public static <T> BigDecimal sum(Collection<T> items, Function<T, @Nullable BigDecimal> amount) {
    return requireNonNullElse(sumOrNull(items, amount), BigDecimal.ZERO);
  }

  public static BigDecimal sum(Collection<BigDecimal> amounts) {
    return sum(amounts, amount -> amount);
  }

  /** The sum of whichever of the two are known; null if neither is. */
  public static @Nullable BigDecimal addKnown(
      @Nullable BigDecimal one, @Nullable BigDecimal other) {
    return one == null ? other : other == null ? one : one.add(other);
  }

  /** The amount times part over whole, to 16 digits. */
  public static BigDecimal prorate(BigDecimal amount, long part, long whole) {
    return amount
        .multiply(BigDecimal.valueOf(part))
        .divide(BigDecimal.valueOf(whole), MathContext.DECIMAL64);
  }
}
