package dev.querytab.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MaskerTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '§',
      textBlock =
          """
          select a1  from shop-42.d.t_20260101 where b = 'x' and c > -1.5e3 ~ select a1  from shop-42.d.t_20260101 where b = '?' and c > -?
          SELECT r'''a'b''', B"c" ~ SELECT '?', '?'
          SELECT 1 -- don't mail jo.e+1@x.example or call 555-0100 ~ SELECT ? -- don't mail ? or call ?
          /* {"app": "dbt", "user_id": 7, "Jo Doe": 1} */ SELECT a ~ /* {"app": "?", "user_id": ?, "?": ?} */ SELECT a
          /* WHERE name = 'Doe */ SELECT a ~ /* WHERE name = '?'*/ SELECT a
          SELECT a -- AND name LIKE r'Do' OR name LIKE'Doe' ~ SELECT a -- AND name LIKE r'?' OR name LIKE'?'
          SELECT a WHERE n = 'O'Brien' AND m = 'secret' ~ SELECT a WHERE n = '?'
          SELECT a WHERE n = 'cut AND m = 'secret' ~ SELECT a WHERE n = '?'
          SELECT a FROM `d.t WHERE m = 'secret' ~ SELECT a FROM '?'
          SELECT a FROM `d.t WHERE m = 'secret' AND `b` > 0 ~ SELECT a FROM '?'
          """)
  void literalsAreMaskedAndTheLayoutKept(String sql, String masked) {
    assertThat(new QueryReader(false).read(sql).keptText().get()).isEqualTo(masked);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '§',
      nullValues = "nothing",
      textBlock =
          """
          Unrecognized name: revenue at [3:5] ~ Unrecognized name: revenue at [?:?]
          Syntax error: Unexpected string literal 'Doe' ~ Syntax error: Unexpected string literal '?'
          Bad int64 value: Jo Doe ~ Bad int64 value
          Jo Doe owes too much ~ nothing
          """)
  void anErrorMessageIsKeptOnlyAsFarAsItIsKnownToHoldNoData(String message, String kept) {
    assertThat(Masker.errorMessage(message)).isEqualTo(kept);
  }
}
