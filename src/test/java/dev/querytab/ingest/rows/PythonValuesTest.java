package dev.querytab.ingest.rows;

import static dev.querytab.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.querytab.model.input.InputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PythonValuesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ['a' 'b']                                        | ["a", "b"]
          [{'a': None} {'a': True}   ]                     | [{"a": null}, {"a": true}]
          [('team', 'x'), ('env', 'y')]                    | [["team", "x"], ["env", "y"]]
          {'a': array([ 1.5, nan], dtype=float32)}         | {"a": [1.5, null]}
          {'a': array([], shape=(0,), dtype='<U1')}        | {"a": []}
          [np.int64(-5), Decimal('1.50'), NaT, <NA>]       | [-5, "1.50", null, null]
          ["it's None", 'a\\'b"\\\\', '\\x41\\n\\U0001f600']   | ["it's None", "a'b\\"\\\\", "A\\n😀"]
          [datetime.datetime(2026, 7, 1, 8, 5, tzinfo=<UTC>)] | ["2026-07-01 08:05:00.000000"]
          [datetime.datetime(2026, 7, 1, 8, 5, 9, 40, tzinfo=zoneinfo.ZoneInfo(key='UTC'))] | ["2026-07-01 08:05:09.000040"]
          [Timestamp('2026-07-01 08:05:00+0000', tz='UTC')] | ["2026-07-01 08:05:00+0000"]
          """)
  void readsWhatPythonAndNumpyPrint(String python, String expected) {
    assertThat(PythonValues.parse(python).toString()).isEqualTo(json(expected).toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"[{'a': 1}", "['a", "{'a' 1}", "[team]", "[1] 2", "['a' ... 'z']"})
  void refusesWhatIsBrokenOrShortened(String python) {
    assertThatThrownBy(() -> PythonValues.parse(python)).isInstanceOf(InputException.class);
  }

  @Test
  void refusesEndlessNesting() {
    assertThatThrownBy(() -> PythonValues.parse("[".repeat(100_000)))
        .isInstanceOf(InputException.class);
  }
}
