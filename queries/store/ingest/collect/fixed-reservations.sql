-- Those that could not autoscale when last seen, so that one more query adds nothing to their bill.
SELECT lower(reservation) FROM reservation_periods GROUP BY ALL HAVING arg_max(max_slots <= baseline_slots AND baseline_slots > 0, from_at)
