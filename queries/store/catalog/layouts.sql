-- Joined into text, which is read many times faster than lists are.
SELECT name, partition_column, clustering, policy_tags,
  array_to_string(column_names, chr(31)) AS column_names, array_to_string(column_types, chr(31)) AS column_types
FROM table_layouts
