package dev.querytab.googlesql.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelUseTest {
  private final QueryReader reader = new QueryReader(false);

  @Test
  void textsThatDifferOnlyInTheirModelTypeEachKeepTheirOwn() {
    String create = "CREATE OR REPLACE MODEL s.m OPTIONS(model_type = %s) AS SELECT a FROM s.t";
    assertThat(reader.read(create.formatted("'linear_reg'")).modelType()).isEqualTo("LINEAR_REG");
    assertThat(reader.read(create.formatted("\"KMEANS\"")).modelType()).isEqualTo("KMEANS");
    assertThat(reader.read(create.formatted("@type")).modelType()).isNull();
    assertThat(reader.read("CREATE MODEL s.m REMOTE WITH CONNECTION DEFAULT").modelType())
        .isEqualTo("REMOTE");
    assertThat(reader.read("SELECT a FROM s.t WHERE model_type = 'suv'").modelType()).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT ai.generate(body).result FROM s.t|true",
        "SELECT a FROM s.t WHERE AI.IF(body)|true",
        "SELECT * FROM ML.GENERATE_TEXT(MODEL s.m, TABLE s.t)|true",
        "SELECT AI.EMBED(body, endpoint => @e) FROM s.t|true",
        "SELECT AI.EMBED(body, model => @m) FROM s.t|false",
        "SELECT * FROM AI.FORECAST(TABLE s.t)|false",
        "SELECT * FROM ML.PREDICT(MODEL s.m, TABLE s.t)|false",
        "SELECT a FROM s.t -- AI.GENERATE(body)|false"
      })
  void knowsWhichFunctionsAnotherServiceBills(String sql, boolean remote) {
    assertThat(reader.read(sql).callsRemoteService()).isEqualTo(remote);
  }
}
