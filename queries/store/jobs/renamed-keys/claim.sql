CREATE OR REPLACE TEMP TABLE same_code AS
SELECT jobs.rowid AS job_row, jobs.fingerprint AS stored, staged.fingerprint
FROM (SELECT DISTINCT code_hash, fingerprint FROM staged_jobs SEMI JOIN unknown_shapes USING (fingerprint)) AS staged
JOIN jobs USING (code_hash)
WHERE jobs.fingerprint IN (SELECT fingerprint FROM inexact_queries);

-- A new fingerprint claims an old one that migration 009 could not convert exactly. Each old one is claimed once.
CREATE OR REPLACE TEMP TABLE claims AS
SELECT DISTINCT ON (fingerprint) fingerprint, stored
FROM (
  SELECT DISTINCT ON (stored) fingerprint, stored
  FROM (
    SELECT fingerprint, stored, count(*) AS runs FROM same_code GROUP BY ALL
    UNION ALL
    SELECT fingerprint, form, 0 FROM masked_forms WHERE form IN (SELECT fingerprint FROM inexact_queries WHERE by_form)
  )
  WHERE stored IN (SELECT fingerprint FROM inexact_queries WHERE NOT claimed)
  ORDER BY stored, runs DESC, fingerprint
)
ORDER BY fingerprint, stored;

UPDATE inexact_queries SET claimed = true WHERE fingerprint IN (SELECT stored FROM claims);
INSERT INTO former_keys SELECT 'fingerprint', lpad(lower(hex(fingerprint)), 16, '0'), lpad(lower(hex(stored)), 16, '0') FROM claims;

CREATE OR REPLACE TEMP TABLE aliases AS
SELECT staged.fingerprint AS alias, min(shapes.fingerprint) AS stored
FROM (SELECT DISTINCT fingerprint FROM staged_shapes ANTI JOIN query_shapes USING (fingerprint)) AS staged
JOIN former_keys ON dimension = 'fingerprint' AND former = lpad(lower(hex(staged.fingerprint)), 16, '0')
JOIN query_shapes AS shapes ON shapes.fingerprint = CAST(CAST(TRY_CAST('0x' || present AS UBIGINT) AS BIT) AS BIGINT)
GROUP BY ALL HAVING count(*) = 1;

UPDATE staged_jobs SET fingerprint = stored FROM aliases WHERE fingerprint = alias;
UPDATE staged_texts SET fingerprint = stored FROM aliases WHERE fingerprint = alias;
UPDATE staged_shapes SET fingerprint = stored FROM aliases WHERE fingerprint = alias;
