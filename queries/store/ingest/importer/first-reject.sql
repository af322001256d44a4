SELECT line, column_name, CAST(error_type AS VARCHAR) AS error_type FROM reject_errors WHERE regexp_matches(csv_line, '\S') ORDER BY line, column_idx LIMIT 1
