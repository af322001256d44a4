-- Of some datasets' tables, the costliest in each and in all, and any that are claimed.
WITH tables AS NOT MATERIALIZED (FROM review_tables WHERE dataset_name IN (SELECT unnest(:datasets)) AND (is_base OR NOT :onlyBase))
FROM tables
WHERE name IN (
  (SELECT name FROM tables ORDER BY cost DESC NULLS LAST, name LIMIT :tables)
  UNION ALL
  SELECT arg_max(name, (coalesce(cost, 0), name)) FROM tables GROUP BY dataset_name
  UNION ALL
  SELECT unnest(:claimed)
)
ORDER BY name
