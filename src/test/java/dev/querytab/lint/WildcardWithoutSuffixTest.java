package dev.querytab.lint;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WildcardWithoutSuffixTest extends RuleTestBase {
  @Test
  void saysWhereAndWhat() {
    assertThat(said("SELECT a FROM `d.events_*`"))
        .isEqualTo("1: d.events_* is read without a constant filter on _TABLE_SUFFIX.");
  }

  @Test
  void everyShardIsRead() {
    flags(
        """
        SELECT a FROM `d.events_*` WHERE event_date = '20260101'
        SELECT a FROM `d.events_*` WHERE _TABLE_SUFFIX = (SELECT MAX(day) FROM t)
        SELECT 1 FROM `d.events_*` e JOIN `d.users_*` u USING (id) WHERE e._TABLE_SUFFIX = '1'
        """);
  }

  @Test
  void narrowedOrFree() {
    passes(
        """
        SELECT a FROM `d.events_*`, UNNEST(params) WHERE _table_suffix BETWEEN '1' AND '2'
        SELECT a FROM `d.events_*` WHERE PARSE_DATE('%Y%m%d', _TABLE_SUFFIX) > CURRENT_DATE() - 7
        SELECT a FROM `d.events_*` WHERE REGEXP_CONTAINS(_TABLE_SUFFIX, '^2026')
        SELECT a FROM `d.events_*` WHERE _TABLE_SUFFIX >= some_variable
        SELECT a FROM (SELECT a, _TABLE_SUFFIX AS day FROM `d.events_*`) WHERE day = '20260101'
        SELECT a FROM `d.events_202601*`
        SELECT _TABLE_SUFFIX AS day, COUNT(*) FROM `d.events_*` GROUP BY day
        CREATE VIEW v AS SELECT a, _TABLE_SUFFIX AS day FROM `d.events_*`
        """);
  }

  @Test
  void partitionedTablesAreLeftToThePartitionRules() {
    passes(
        """
        SELECT a FROM `shop.audit_*` WHERE ts >= TIMESTAMP '2026-12-01'
        SELECT a FROM `shop.audit_*`
        """);
  }

  @Test
  void boundsThatKeepEveryShard() {
    flags(
        """
        SELECT 1 FROM `d.events_*` e JOIN d.windows w ON e._TABLE_SUFFIX BETWEEN w.lo AND w.hi
        """);
    flagsAsWritten(
        """
        SELECT a FROM `d.events_*` WHERE _TABLE_SUFFIX >= '19700101'
        """);
  }

  @Test
  void theWholeHistoryIsOftenMeant() {
    weighs(
        Remark.Worth.LIKELY,
        """
        SELECT a FROM `d.events_*`
        CREATE TABLE u AS SELECT a FROM `d.events_*` WHERE event_date >= '20260101'
        """);
    weighs(
        Remark.Worth.IF_COSTLY,
        """
        SELECT a FROM `bigquery-public-data.d.events_*`
        SELECT 1 FROM t JOIN `d.users_*` USING (id)
        """);
    weighs(
        Remark.Worth.UNLIKELY,
        """
        CREATE TABLE merged AS SELECT * FROM `d.events_*`
        """);
  }
}
