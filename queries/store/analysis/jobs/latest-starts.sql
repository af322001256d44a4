-- A sum has no start, and gives NULL.
SELECT if(summed_by IS NULL, epoch_us(coalesce(created_at, billed_at)), NULL)
FROM jobs WHERE <prefilter> AND <filter> ORDER BY billed_at DESC LIMIT :rows
