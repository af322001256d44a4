-- One run that BigQuery accepted shows that a query's names are names.
CREATE TEMP TABLE accepted AS
SELECT DISTINCT fingerprint, text_id
FROM jobs
ANTI JOIN (SELECT error_reason, error_message FROM old_failures JOIN new_failures ON failure_row = old_failures.rowid WHERE refused) AS refusal
  ON jobs.error_reason IS NOT DISTINCT FROM refusal.error_reason AND jobs.error_message IS NOT DISTINCT FROM refusal.error_message
WHERE text_id IS NOT NULL;

CREATE TEMP TABLE refused_texts AS
SELECT text_id FROM query_texts WHERE fingerprint NOT IN (SELECT fingerprint FROM accepted) AND text_id NOT IN (SELECT text_id FROM accepted);

DROP TABLE accepted;
