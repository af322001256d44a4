SELECT rowid AS failure_row, error_reason, error_message FROM old_failures WHERE rowid >= :first AND rowid < :end
