SELECT CAST(max(day) AS VARCHAR) FROM invoice_lines
