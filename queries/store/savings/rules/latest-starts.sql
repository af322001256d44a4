-- When the latest runs of some queries began, in microseconds. A sum of runs has no start, which -1 stands for.
SELECT fingerprint, unnest(arg_max(if(summed_by IS NULL, epoch_us(coalesce(created_at, billed_at)), -1), billed_at, 300)) AS start_us
FROM jobs
WHERE billed_at >= <start> AND NOT has_children AND fingerprint IN (SELECT unnest(CAST('<queries>' AS BIGINT[])))
GROUP BY fingerprint
