-- Each job's share for the tables that pass the filter. See split-by-table.sql for how it is shared.
SELECT * REPLACE (
    cost_units // tables * shares + if(wanted[1], cost_units % tables, 0) AS cost_units,
    bytes_billed // tables * shares + if(wanted[1], bytes_billed % tables, 0) AS bytes_billed,
    slot_ms // tables * shares + if(wanted[1], slot_ms % tables, 0) AS slot_ms
  )
FROM (
  SELECT *,
    list_transform(if(len(tables_read) > 0, tables_read, [NULL]), lambda table_read: coalesce(<table_conditions>, false)) AS wanted,
    len(wanted) AS tables,
    len(list_filter(wanted, lambda passes: passes)) AS shares
  FROM (<priced>)
)
WHERE shares > 0
