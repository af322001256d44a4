UPDATE findings SET mark = :mark, marked_at = :at, snoozed_until = make_timestamp(CAST(:untilMicros AS BIGINT)), reason = :reason, reopened_at = NULL WHERE id = :id
