SELECT EXISTS (FROM jobs) OR EXISTS (FROM table_storage) OR EXISTS (FROM budgets) OR EXISTS (FROM reservation_periods) OR EXISTS (FROM invoice_lines)
