SELECT DISTINCT invoice_month FROM invoice_lines ORDER BY invoice_month DESC
