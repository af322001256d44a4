-- One scan for each condition of the prefilter, because DuckDB reads every column of every row for an OR, and for a UNION beneath the LIMIT.
WITH first_part AS (<first>), second_part AS (<second>)
SELECT * FROM (FROM first_part UNION ALL FROM second_part)
ORDER BY sort_key <direction> NULLS LAST, billed_us DESC, id_hash
LIMIT :rows OFFSET :skipped
