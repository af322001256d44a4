-- Each table's columns, partitioning, clustering and policy tags. Of date shards, only the newest.
-- To export it for `querytab import`, replace PROJECT and LOCATION.
SELECT
  table_catalog,
  table_schema,
  table_name,
  TO_JSON_STRING(ARRAY(SELECT f.name FROM UNNEST(t.fields) AS f WHERE f.place > 0 ORDER BY f.place)) AS column_names,
  TO_JSON_STRING(ARRAY(SELECT f.data_type FROM UNNEST(t.fields) AS f WHERE f.place > 0 ORDER BY f.place)) AS column_types,
  partition_column,
  TO_JSON_STRING(ARRAY(SELECT f.name FROM UNNEST(t.fields) AS f WHERE f.cluster_place > 0 ORDER BY f.cluster_place)) AS clustering_columns,
  IF(tags_known, TO_JSON_STRING(ARRAY(SELECT f.name FROM UNNEST(t.fields) AS f WHERE f.tags > 0 ORDER BY f.place)), NULL) AS tagged_columns,
  UNIX_MICROS(CURRENT_TIMESTAMP()) AS exported_at,
  COUNT(*) OVER () AS exported_rows
FROM (
  SELECT
    table_catalog,
    table_schema,
    table_name,
    -- A pseudo-column such as _PARTITIONTIME has no ordinal_position.
    ARRAY_AGG(STRUCT(
      column_name AS name, data_type, ordinal_position AS place, clustering_ordinal_position AS cluster_place,
      ARRAY_LENGTH(policy_tags) AS tags
    )) AS fields,
    COUNT(ARRAY_LENGTH(policy_tags)) > 0 AS tags_known,
    MAX(IF(is_partitioning_column = 'YES' OR column_name = '_PARTITIONTIME', column_name, NULL)) AS partition_column
  FROM `PROJECT`.`region-LOCATION`.INFORMATION_SCHEMA.COLUMNS
  GROUP BY table_catalog, table_schema, table_name
  QUALIFY ROW_NUMBER() OVER (
    PARTITION BY table_schema, REGEXP_REPLACE(table_name, '20[0-9]{2}[01][0-9][0-3][0-9]$', '*') ORDER BY table_name DESC
  ) = 1
) AS t
ORDER BY table_schema, table_name
LIMIT 20000
