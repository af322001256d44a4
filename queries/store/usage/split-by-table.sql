-- A row for each table that a job read. BigQuery reports no bytes per table, so the job is shared
-- evenly, with any remainder going to the first. It counts as one job under each key.
SELECT * REPLACE (
    cost_units // len(keys) + if(position = 1, cost_units % len(keys), 0) AS cost_units,
    bytes_billed // len(keys) + if(position = 1, bytes_billed % len(keys), 0) AS bytes_billed,
    slot_ms // len(keys) + if(position = 1, slot_ms % len(keys), 0) AS slot_ms,
    if(list_position(keys, table_key) = position, job_count, 0) AS job_count,
    nullif(table_key, '') AS table_key
  )
FROM (
  SELECT *, unnest(keys) AS table_key, generate_subscripts(keys, 1) AS position
  FROM (
    SELECT *,
      list_transform(
        if(len(tables_read) > 0, tables_read, [NULL]),
        lambda table_read: if(<table_conditions>, coalesce(<table_key>, ''), NULL)
      ) AS keys
    FROM (<priced>)
  )
) AS shares
WHERE shares.table_key IS NOT NULL
