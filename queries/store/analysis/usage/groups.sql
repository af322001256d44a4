-- Reads each job group from one of its rows.
WITH samples AS MATERIALIZED (
  SELECT <hash> AS group_hash, min(entry) AS entry FROM <rows> GROUP BY ALL
),
sampled AS MATERIALIZED (
  SELECT group_hash, entry, kind, fingerprint, tool, cache_miss, <values>
  FROM (FROM derived.usage WHERE <time>) JOIN samples USING (entry)
),
tables AS (
  SELECT entry, CAST(to_json(list(name ORDER BY position)) AS VARCHAR) AS tables_read
  FROM (FROM derived.table_usage WHERE <time>) SEMI JOIN samples USING (entry) JOIN derived.read_tables ON id = table_id
  GROUP BY entry
)
SELECT group_hash, CAST(kind AS BIGINT), tool, cache_miss, tables_read, name, cache_culprit, sampled.* EXCLUDE (group_hash, entry, kind, fingerprint, tool, cache_miss)
FROM sampled
LEFT JOIN tables USING (entry)
LEFT JOIN (FROM (<query_names>) WHERE fingerprint IN (SELECT fingerprint FROM sampled)) USING (fingerprint)
ORDER BY <order>, tables_read, cache_miss, kind
