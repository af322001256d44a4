package dev.querytab.model.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypedNumbersTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1,000        | USD | 1000
          $500         | USD | 500
          $ 1,234.50   | USD | 1234.5
          2.5k         | USD | 2500
          $1.2M        | USD | 1200000
          20 000 usd   | USD | 20000
          0.125        | USD | 0.125
          1,000.000    | USD | 1000
          500 €        | EUR | 500
          $500         | CAD | 500
          CA$500       | CAD | 500
          CHF 500      | CHF | 500
          """)
  void moneyIsUnderstood(String typed, String currency, BigDecimal amount) {
    assertThat(TypedNumbers.money(typed, currency)).isEqualByComparingTo(amount);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1.000    | Do you mean 1000 or 1?
          1.125    | Do you mean 1125 or 1.1250?
          1,5      | Do you mean 1.5 or 15?
          0,500    | Do you mean 0.500
          1.000,50 | is not a number
          1,00,0   | is not a number
          1e9      | is not a number
          80%      | is a percentage, but this takes an amount in USD
          5 TiB    | is a size, but this takes an amount in USD
          k        | is not a number
          €500     | Amounts are in USD
          """)
  void nothingIsGuessed(String typed, String question) {
    assertThatThrownBy(() -> TypedNumbers.money(typed, "USD"))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(question);
  }

  @ParameterizedTest
  @CsvSource({"80%, 80", "-2%, -2", "+5 %, 5", "2.5, 2.5"})
  void percentagesAreUnderstood(String typed, BigDecimal percent) {
    assertThat(TypedNumbers.percent(typed)).isEqualByComparingTo(percent);
  }

  @Test
  void whatFillsAFormIsReadBackTheSame() {
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      BigDecimal number = BigDecimal.valueOf(random.nextInt(2_000_000), random.nextInt(8) - 2);
      assertThat(TypedNumbers.number(TypedNumbers.write(number))).isEqualByComparingTo(number);
    }
  }

  @Test
  void aWrongUnitIsNamed() {
    assertThatThrownBy(() -> TypedNumbers.percent("$500"))
        .hasMessageContaining("is money, but this takes a percentage");
    assertThatThrownBy(() -> TypedNumbers.without("$500", "TiB"))
        .hasMessageContaining("is money, but this takes an amount in TiB");
  }
}
