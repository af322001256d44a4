SELECT quarter, profile, jobs, bytes_billed, slot_ms FROM cells ORDER BY quarter
