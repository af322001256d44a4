-- A collected batch concerns no job much older than its own, so its write need not scan the store's history.
SET VARIABLE oldest_concerned = coalesce(CAST(? AS TIMESTAMP) - INTERVAL 3 DAY, TIMESTAMP '-infinity')
