-- A collected batch concerns no older job, so its write need not scan the store's history.
SET VARIABLE oldest_concerned = coalesce(make_timestamp(CAST(:fromUs AS BIGINT)) - INTERVAL 3 DAY, TIMESTAMP '-infinity')
