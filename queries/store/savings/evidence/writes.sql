-- The UTC days, counted from 1970, on which each table was written.
SELECT split_part(destination, '$', 1) AS table_name, epoch_us(max(billed_at)) AS last_us, arg_max(user_email, billed_at) AS last_user,
  list_sort(list(DISTINCT epoch_us(billed_at) // 86400000000)) AS days
FROM jobs
WHERE billed_at >= :start AND destination IS NOT NULL AND done AND error_reason IS NULL
GROUP BY ALL
