FROM partition_months
WHERE name IN (SELECT unnest(:names))
  -- In an import, the ids of integer ranges can look like dates.
  AND name NOT IN (
    SELECT name FROM table_layouts
    WHERE name IN (SELECT unnest(:names)) AND column_types[list_position(column_names, partition_column)] = 'INT64'
  )
ORDER BY name, month
