-- What findings, mutes, budgets and messages must call otherwise. Most fingerprints are in none of them.
WITH words AS (
  SELECT promise AS text FROM findings
  UNION ALL SELECT promise FROM fixes
  UNION ALL SELECT subject FROM mutes
  UNION ALL SELECT fields FROM budgets
  UNION ALL SELECT concat_ws(' ', subject, text, path, array_to_string(keys, ' ')) FROM alerts
  UNION ALL SELECT payload FROM outbox
)
FROM renamed_work WHERE contains(former, ' ') OR former IN (SELECT unnest(regexp_extract_all(text, '\b[0-9a-f]{16}\b')) FROM words)
UNION ALL FROM renamed_findings
UNION ALL FROM renamed_names
