-- One scan for each floor, because DuckDB reads every column of every row for an OR, and for a UNION beneath the LIMIT.
WITH over_floor AS (<first>), over_other_floor AS (<second>)
SELECT * FROM (FROM over_floor UNION ALL FROM over_other_floor)
ORDER BY sort_key <direction> NULLS LAST, billed_us DESC, id_hash
LIMIT :rows OFFSET :skipped
