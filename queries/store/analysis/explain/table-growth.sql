-- Each table's logical size on two days, where a snapshot has it.
SELECT name, max(bytes) FILTER (<before> BETWEEN sized_from AND last_day), arg_max(bytes, last_day) FILTER (sized_from <= <after>)
FROM (
  SELECT table_id, concat_ws('.', project, dataset, table_name) AS name
  FROM stored_tables JOIN stored_datasets USING (dataset_id) WHERE <short_names> AND <names>
)
JOIN (SELECT table_id, sized_from, last_day, active_logical + long_term_logical AS bytes FROM table_sizes WHERE last_day >= <before> AND NOT deleted)
  USING (table_id)
GROUP BY name
