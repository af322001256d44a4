package dev.querytab.model.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatsTest {
  private static final Formats DOLLARS = new Formats("USD", ZoneOffset.UTC);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          USD | 0          | $0.00    | $0.00
          USD | 0.004      | <$0.01   | <$0.01
          USD | 12.5       | $12.50   | $12.50
          USD | 99.994     | $99.99   | $99.99
          USD | 99.995     | $100     | $100.00
          USD | 1250.5     | $1,251   | $1,250.50
          USD | 9999.49    | $9,999   | $9,999.49
          USD | 9999.5     | $10.0k   | $9,999.50
          USD | 2.5E+4     | $25.0k   | $25,000.00
          USD | -53849.99  | -$53.8k  | -$53,849.99
          USD | 99950      | $100k    | $99,950.00
          USD | 999499     | $999k    | $999,499.00
          USD | 999500     | $1.00M   | $999,500.00
          EUR | 1254000    | €1.25M   | €1,254,000.00
          JPY | 12.5       | ¥13      | ¥13
          JPY | 80700000   | ¥80.7M   | ¥80,700,000
          IDR | 8125000000 | IDR 8.13B | IDR 8,125,000,000.00
          """)
  void moneyHasThreeOrFourDigitsUnlessExact(
      String currency, BigDecimal amount, String rounded, String exact) {
    Formats formats = new Formats(currency, ZoneOffset.UTC);

    assertThat(formats.money(amount)).isEqualTo(rounded);
    assertThat(formats.exact().money(amount)).isEqualTo(exact);
  }

  @Test
  void amountsThatDifferAreNeverComparedAsEqual() {
    BigDecimal limit = new BigDecimal("40000");

    assertThat(DOLLARS.apart(new BigDecimal("40020"), limit).money(limit)).isEqualTo("$40,000.00");
    assertThat(DOLLARS.apart(new BigDecimal("40050"), limit).money(limit)).isEqualTo("$40.0k");
    assertThat(DOLLARS.apart(limit, limit).money(limit)).isEqualTo("$40.0k");
  }
}
