package dev.querytab.googlesql.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import org.junit.jupiter.api.Test;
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
          SELECT 1 -- postgres://admin:hunter!pass@db.example.com/x ~ SELECT ?
          /* password: horse */ SELECT/* x */a FROM d./* y */t # z ~ SELECT a FROM d.t
          SELECT a\\n  -- password: horse\\n  FROM [p:d.t@-3600] // horse ~ SELECT a\\n  FROM [p:d.t@-3600]
          SELECT a FROM s.t WHERE e = ‘ann@example.com’ ~ SELECT a FROM s.t WHERE e = '?'
          SELECT a FROM s.t WHERE e = “Ann Lee” AND b ~ SELECT a FROM s.t WHERE e = '?'
          SELECT a FROM s.t WHERE e = `ann@example.com` ~ SELECT a FROM s.t WHERE e = '?'
          SELECT a FROM s.t WHERE e = ann.lee+x@example.com ~ SELECT a FROM s.t WHERE e = '?'
          SELECT a FROM s.t WHERE e IN (`Ann Lee`, `555-0100`) AND b ~ SELECT a FROM s.t WHERE e IN ('?', '?') AND b
          SELECT a FROM s.t WHERE n = Ann O'Brien ~ SELECT a FROM s.t WHERE n = '?'
          SELECT a FROM s.t WHERE n = 'it''s' ~ SELECT a FROM s.t WHERE n = '?'
          SELECT a FROM ann@example.com ~ SELECT a FROM '?'
          SELECT a FROM s.t WHERE b AND /* x /* y */ horse */ c ~ SELECT a FROM s.t WHERE b AND '?'
          SELECT j.`@type`, `Order Date` FROM s.t WHERE a=@a LIMIT@n ~ SELECT j.`@type`, `Order Date` FROM s.t WHERE a=@a LIMIT@n
          SELECT a WHERE n = 'O'Brien' AND m = 'secret' ~ SELECT a WHERE n = '?'
          SELECT a WHERE n = 'cut AND m = 'secret' ~ SELECT a WHERE n = '?'
          SELECT a FROM `d.t WHERE m = 'secret' ~ SELECT a FROM '?'
          SELECT a FROM `d.t WHERE m = 'secret' AND `b` > 0 ~ SELECT a FROM '?'
          """)
  void literalsAreMaskedAndTheLayoutKept(String sql, String masked) {
    assertThat(new QueryReader(false).read(sql.replace("\\n", "\n")).keptText().get())
        .isEqualTo(masked.replace("\\n", "\n"));
  }

  @Test
  void aRefusedTextKeepsItsFingerprintAndLosesItsNames() {
    String sql = "SELECT Lee FROM s.t WHERE name = Ann";
    QueryFacts refused = new QueryReader(false).read(sql, true);
    assertThat(refused.keptText().get()).isEqualTo("SELECT ? FROM s.t WHERE ? = ?");
    assertThat(refused.name()).isEqualTo("SELECT … FROM s.t");
    assertThat(refused.fingerprint()).isEqualTo(QueryShape.of(sql).fingerprint());
    assertThat(new QueryReader(true).read(sql, true).keptText().get()).isEqualTo(sql);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '§',
      value = {
        "n = ‘ada’ ~ 4 ~ straight",
        "n = 'it''s' ~ 7 ~ doubled",
        "§n = 'a\nb'§ ~ 4 ~ closed"
      })
  void whatBigQueryCannotReadIsAProblem(String sql, int offset, String cause) {
    Lexer.Problem problem = Lexer.problem(sql);
    assertThat(problem.offset()).isEqualTo(offset);
    assertThat(problem.message()).contains(cause);
    assertThat(Lexer.isClosed(sql, Iterables.getLast(Lexer.split(sql)))).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '§',
      nullValues = "nothing",
      textBlock =
          """
          Unrecognized name: Doe; Did you mean doe? at [3:5] ~ Unrecognized name at [3:5]
          Syntax error: Unexpected identifier "Doe" at [1:9] ~ Syntax error: Unexpected identifier at [1:9]
          Syntax error: Expected end of input but got ‘Doe’ ~ Syntax error
          Not found: Table p-1:s.t was not found in location US ~ Not found: Table p-1:s.t
          Not found: Table p:jo@example.com was not found ~ Not found: Table
          Not found: URI gs://b/jo-doe.csv ~ Not found
          Query error: division by zero: 7 / 0 at [2:1] ~ division by zero at [2:1]
          Bad Doe value ~ nothing
          Bad int64 value: Jo Doe ~ Bad int64 value
          Jo Doe owes too much ~ nothing
          """)
  void anErrorMessageIsKeptOnlyAsFarAsItIsKnownToHoldNoData(String message, String kept) {
    assertThat(ErrorRedactor.maskedMessage(message)).isEqualTo(kept);
  }
}
