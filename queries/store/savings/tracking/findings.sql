SELECT id, promise, coalesce(last_promise, promise) AS last_promise, mark, reason, epoch_us(first_found_at) AS first_found_us, epoch_us(last_found_at) AS last_found_us,
  epoch_us(marked_at) AS marked_us, epoch_us(snoozed_until) AS snoozed_until_us, epoch_us(reopened_at) AS reopened_us
FROM findings
