SELECT line, column_name, error_message FROM reject_errors ORDER BY line, column_idx LIMIT 1
