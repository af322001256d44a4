SELECT quarter, group_hash, jobs, bytes_billed, slot_ms, charge FROM cells ORDER BY quarter
