-- The lines of a month's invoice, and those for its days that went on another.
SELECT * REPLACE (CAST(day AS VARCHAR) AS day)
FROM invoice_lines
WHERE invoice_month = :month OR strftime(invoice_lines.day, '%Y-%m') = :month
