-- The accounts whose jobs cannot be told apart as well in one period as in the other: more of them lack their text, or
-- they lack other columns and fewer are named by a tool.
SELECT account
FROM (
  SELECT <account> AS account, <is_later> AS later,
    sum(if(<without_text>, jobs, 0)) / sum(jobs) AS without_text, sum(if(<without_marks>, jobs, 0)) / sum(jobs) AS without_marks,
    sum(jobs * (if(tool IS NULL, 0, 1) + if(origin IS NULL, 0, 1))) / sum(jobs) AS named
  FROM <compared> WHERE jobs > 0 GROUP BY ALL
)
GROUP BY account
HAVING max(without_text) - min(without_text) > 0.05 OR (max(without_marks) - min(without_marks) > 0.05 AND max(named) - min(named) > 0.05)
