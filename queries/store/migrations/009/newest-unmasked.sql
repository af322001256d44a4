-- The texts of the newest jobs, back to the last one that masking changed.
SELECT text FROM query_texts
WHERE text_id IN (
  SELECT text_id FROM jobs
  WHERE text_id = exact_hash AND billed_at > (SELECT coalesce(max(billed_at), '-infinity') FROM jobs WHERE text_id != exact_hash)
)
LIMIT 1000
