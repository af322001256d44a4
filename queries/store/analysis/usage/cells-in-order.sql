SELECT quarter, profile, jobs, bytes_billed, slot_ms, charge FROM cells ORDER BY quarter
