package dev.querytab.model.input;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import java.util.Currency;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads numbers as people type them: "1,000", "2.5k", "$500", "80%". What could mean two numbers,
 * as "1.000" does, is refused with a question.
 */
public final class TypedNumbers {
  private static final Pattern NUMBER = Pattern.compile("(?i)([-+]?) ?([\\d., ]{1,30}?) ?([km]?)");
  private static final Pattern PLAIN = Pattern.compile("\\d+(\\.\\d+)?|\\.\\d+");
  private static final Pattern GROUPED =
      Pattern.compile("[1-9]\\d{0,2}((,\\d{3})+|( \\d{3})+)(\\.\\d+)?");
  private static final Pattern POINT_MAY_GROUP = Pattern.compile("[1-9]\\d{0,2}\\.\\d{3}");
  private static final Pattern COMMA_MAY_BE_POINT = Pattern.compile("\\d+,\\d+");
  private static final Pattern CURRENCY_SIGN = Pattern.compile("\\p{Sc}");

  private static final Map<String, Pattern> UNITS =
      Map.of(
          "a percentage", Pattern.compile("%"),
          "money", Pattern.compile("[A-Z]{0,2}\\p{Sc}|(?i:usd|eur|gbp)"),
          "a size", Pattern.compile("(?i)[kmgtp]i?b$"));

  private TypedNumbers() {}

  public static BigDecimal number(String typed) {
    return without(typed, "");
  }

  /** Another currency's sign is refused, since nothing is converted. */
  public static BigDecimal money(String typed, String currency) {
    String symbol = Currency.getInstance(currency).getSymbol(Locale.US);
    // A Canadian writes $ for what we print as CA$.
    String sign = symbol.substring(symbol.length() - 1);
    if (CURRENCY_SIGN.matcher(typed.replace(sign, "")).find()) {
      throw new InputException("Amounts are in " + currency + ", and are not converted");
    }
    return without(typed, currency, symbol, symbol.equals(currency) ? currency : sign);
  }

  /** "80%" and "80" are both 80. */
  public static BigDecimal percent(String typed) {
    return without(typed, "%");
  }

  /** A number that may have one of the given units before or after it. */
  public static BigDecimal without(String typed, String... units) {
    String text = CharMatcher.whitespace().trimAndCollapseFrom(typed, ' ').replace('−', '-');
    for (String unit : units) {
      String quoted = Pattern.quote(unit);
      text = text.replaceFirst("(?i)^([-+]?)" + quoted + "|()" + quoted + "$", "$1").strip();
    }
    Matcher parts = NUMBER.matcher(text);
    if (!parts.matches()) {
      throw wrongUnit(text, typed, units).orElseGet(() -> notANumber(typed));
    }
    int zeros =
        switch (Ascii.toLowerCase(parts.group(3))) {
          case "k" -> 3;
          case "m" -> 6;
          default -> 0;
        };
    BigDecimal size = digits(parts.group(2), typed).movePointRight(zeros);
    return parts.group(1).equals("-") ? size.negate() : size;
  }

  /** The number, if it is whole and within the limits. */
  public static int whole(BigDecimal number, int least, int most) {
    if (number.stripTrailingZeros().scale() > 0
        || number.compareTo(BigDecimal.valueOf(least)) < 0
        || number.compareTo(BigDecimal.valueOf(most)) > 0) {
      throw new InputException(
          String.format(Locale.US, "Enter a whole number from %,d to %,d", least, most));
    }
    return number.intValueExact();
  }

  /** For a filled form: text that is read back as this same number. */
  public static String write(BigDecimal number) {
    BigDecimal exact = number.stripTrailingZeros();
    int decimals = Math.max(0, exact.scale());
    String text = String.format(Locale.US, "%,." + (decimals == 1 ? 2 : decimals) + "f", exact);
    return POINT_MAY_GROUP.matcher(text).matches() ? text + "0" : text;
  }

  private static BigDecimal digits(String digits, String typed) {
    if (POINT_MAY_GROUP.matcher(digits).matches()) {
      String small = write(new BigDecimal(digits));
      throw new InputException(
          "Do you mean %s or %s? Type one of those".formatted(digits.replace(".", ""), small));
    }
    if (PLAIN.matcher(digits).matches() || GROUPED.matcher(digits).matches()) {
      return new BigDecimal(CharMatcher.anyOf(", ").removeFrom(digits));
    }
    if (COMMA_MAY_BE_POINT.matcher(digits).matches()) {
      throw new InputException(
          "Do you mean %s or %s? Decimals take a point"
              .formatted(digits.replace(',', '.'), digits.replace(",", "")));
    }
    throw notANumber(typed);
  }

  /** Empty unless the text is a number in a unit that the field does not take. */
  private static Optional<InputException> wrongUnit(String text, String typed, String... units) {
    String wanted =
        switch (units[0]) {
          case "" -> "a plain number";
          case "%" -> "a percentage";
          default -> "an amount in " + units[0];
        };
    return UNITS.entrySet().stream()
        .filter(
            unit ->
                NUMBER.matcher(unit.getValue().matcher(text).replaceFirst("").strip()).matches())
        .map(Map.Entry::getKey)
        .filter(kind -> !kind.equals(wanted))
        .findFirst()
        .map(
            kind ->
                InputException.ofValue(typed.strip(), "is " + kind + ", but this takes " + wanted));
  }

  private static InputException notANumber(String typed) {
    return InputException.ofValue(typed.strip(), "is not a number such as 80, 1,000 or 2.5k");
  }
}
