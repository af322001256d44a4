SELECT writes.*, CAST(:today AS DATE) - CAST(last AS DATE) AS idle_days, coalesce(last_read >= last + INTERVAL 2 DAY, false) AS still_read
FROM review_tables AS stored
JOIN table_writes AS writes ON writes.table_name = name
ANTI JOIN streamed_tables USING (name)
LEFT JOIN last_reads USING (name)
WHERE is_base AND days >= :minDays AND idle_days > :timesTheGap * longest_gap_days
  -- A snapshot lags a write by up to a day. A later resize means a writer that we do not see.
  AND NOT resized_within(stored, idle_days - 2)
ORDER BY project, name
