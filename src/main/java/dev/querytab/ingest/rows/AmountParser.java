package dev.querytab.ingest.rows;

import dev.querytab.model.input.InputException;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/** Reads a number that may have a sign and a fraction, such as money. */
final class AmountParser {
  private static final Pattern PLAIN =
      Pattern.compile("[+-]?(\\d{1,28}(\\.\\d{0,40})?|\\.\\d{1,40})([eE][+-]?\\d{1,2})?");
  private static final Pattern GROUPED =
      Pattern.compile("[+-]?[1-9]\\d{0,2}(,\\d{3}){1,8}\\.\\d{1,40}");

  /** Money has fractions, so 1,234 could be either. */
  private static final Pattern DECIMAL_COMMA =
      Pattern.compile("[+-]?(?![1-9]\\d{0,2},\\d{3}$)\\d{1,28},\\d{1,40}([eE][+-]?\\d{1,2})?");

  private static final BigDecimal MAX_MONEY = BigDecimal.TEN.pow(15);

  private AmountParser() {}

  static BigDecimal parse(String text) {
    if (PLAIN.matcher(text).matches()) {
      return new BigDecimal(text);
    }
    if (GROUPED.matcher(text).matches()) {
      return new BigDecimal(text.replace(",", ""));
    }
    if (DECIMAL_COMMA.matcher(text).matches()) {
      return new BigDecimal(text.replace(',', '.'));
    }
    throw InputException.ofValue(text, "is not plainly a number; write it as 1234.56");
  }

  static BigDecimal money(String text) {
    BigDecimal amount = parse(text);
    if (amount.abs().compareTo(MAX_MONEY) > 0) {
      throw new InputException(text + " is too large to be real");
    }
    return amount;
  }
}
