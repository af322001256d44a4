SELECT line, column_name, error_message FROM reject_errors WHERE regexp_matches(csv_line, '\S') ORDER BY line, column_idx LIMIT 1
