SELECT
  count(*) FILTER (state = 'WAITING') AS waiting,
  count(*) FILTER (state = 'WAITING' AND error IS NOT NULL) AS retrying,
  count(*) FILTER (state = 'FAILED') AS failed
FROM outbox
WHERE medium = :medium
