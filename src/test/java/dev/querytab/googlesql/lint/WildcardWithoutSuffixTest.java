package dev.querytab.googlesql.lint;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WildcardWithoutSuffixTest extends SqlRuleTestBase {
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
  void aPeriodPickedByAnotherColumnIsWorthARemark() {
    weighs(
        Remark.Worth.LIKELY,
        """
        CREATE TABLE u AS SELECT a FROM `d.events_*` WHERE event_date >= '20260101' AND event_date < '20260201'
        CREATE TABLE u AS SELECT a FROM `d.events_*` WHERE event_date >= '20260101'
        SELECT a FROM `d.events_*` WHERE DATE(2026, 1, 1) < DATE(TIMESTAMP_MICROS(event_timestamp))
        SELECT a FROM `analytics_123.*` WHERE event_timestamp > 1767225600000000
        SELECT a FROM `d.events_*` WHERE day BETWEEN '2021-01-01' AND CURRENT_DATE() - 1
        SELECT a FROM `d.events_*` WHERE day >= '2021-01-01' AND day < CURRENT_DATE()
        SELECT a FROM `d.events_*` WHERE day >= '2021-01-01' AND signup_date < '2022-01-01'
        WITH e AS (SELECT day d FROM `d.events_*`) SELECT d FROM e WHERE d > '2026-01-01'
        SELECT a FROM `d.worker_20*` WHERE DATE(timestamp, 'US/Central') = '2026-01-01'
        SELECT a FROM `d.worker_*` WHERE day BETWEEN '2026-01-01' AND '2026-01-07'
        SELECT a FROM `d.worker_*` WHERE day BETWEEN CURRENT_DATE() - 7 AND CURRENT_DATE()
        SELECT a FROM `d.worker_*` WHERE day >= @first
        SELECT a FROM `bigquery-public-data.wikipedia.pageviews_*` WHERE DATE(datehour) = '2026-01-01'
        SELECT a FROM `d.events_*`, UNNEST(params) WHERE event_date = '20260101' AND key = 'k'
        SELECT a FROM `d.events_*` WHERE CURRENT_DATE() - 7 < DATE(TIMESTAMP_MICROS(event_timestamp))
        SELECT a FROM `analytics_123.*` WHERE event_timestamp BETWEEN 1767225600000000 AND 1767312000000000
        SELECT a FROM `d.events_*` WHERE DATE_DIFF(CURRENT_DATE(), DATE(job.began), WEEK) < 9
        SELECT a FROM `d.events_*` WHERE event_date BETWEEN @first AND @last
        DECLARE lo STRING; SELECT a FROM `d.events_*` WHERE event_date >= lo
        SELECT a FROM `d.events_*`, (SELECT '20260101' lo) p WHERE event_date >= p.lo
        WITH e AS (SELECT PARSE_DATE('%Y%m%d', x) d FROM `d.events_*`) SELECT d FROM e WHERE d = '2026-01-01'
        """);
  }

  @Test
  void tablesThatAreFewOrSmallWaitForASize() {
    weighs(
        Remark.Worth.IF_MEASURED,
        """
        SELECT a FROM `d.events_intraday_*` WHERE day = CURRENT_DATE()
        SELECT a FROM `ads_demo.runs_*` WHERE day = CURRENT_DATE()
        SELECT a FROM `bigquery-public-data.d.events_*`
        SELECT a FROM `d.p_ads_Campaign_*` WHERE segments_date = CURRENT_DATE()
        SELECT a FROM `bigquery-public-data.ga4.events_*` WHERE day BETWEEN '2020-01-01' AND '2021-12-31'
        """);
  }

  @Test
  void theWholeHistoryIsOftenMeant() {
    weighs(
        Remark.Worth.IF_MEASURED,
        """
        SELECT a FROM `d.events_*`
        SELECT a FROM `d.events_*` WHERE event_date < '20260101'
        SELECT a FROM `d.events_*` WHERE event_date >= '19700101'
        SELECT a FROM `d.events_*` WHERE time_on_page > 30
        SELECT a FROM `d.events_*` WHERE DATE_DIFF(CURRENT_DATE(), day, WEEK) > 9
        SELECT a FROM `d.events_*` WHERE event_date > signup_date
        SELECT a FROM `d.ads_Campaign_*` WHERE segments_date >= '2026-01-01'
        SELECT id FROM (SELECT id, MIN(day) day FROM `d.events_*` GROUP BY id) WHERE day > '2026-01-01'
        WITH e AS (SELECT day FROM `d.events_*`) SELECT day FROM e WHERE day > '2026-01-01' UNION ALL SELECT day FROM e
        """);
    weighs(
        Remark.Worth.IF_COSTLY,
        """
        SELECT 1 FROM t JOIN `d.users_*` USING (id)
        """);
    weighs(
        Remark.Worth.UNLIKELY,
        """
        CREATE TABLE merged AS SELECT * FROM `d.events_*`
        """);
  }
}
