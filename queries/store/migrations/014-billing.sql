-- When a line's usage began. NULL for a sum of its whole day.
ALTER TABLE invoice_lines ADD COLUMN hour_at TIMESTAMP;
-- The label goog-bq-feature-type.
ALTER TABLE invoice_lines ADD COLUMN feature VARCHAR;

-- Whether a job's source could have named a reservation. NULL for jobs stored before this was kept.
ALTER TABLE jobs ADD COLUMN reservation_known BOOLEAN;

-- What a job's text says of its price: the family of the model that it trains, and whether another service bills it too.
ALTER TABLE billing_classes ADD COLUMN training VARCHAR;
ALTER TABLE billing_classes ADD COLUMN calls_service BOOLEAN DEFAULT false;

-- Masked text still shows its calls. A model's type shows only where full text was kept.
CREATE TEMP TABLE told AS
SELECT text_id, calls_service,
  CASE
    WHEN regexp_full_match(model_type, '(LINEAR|LOGISTIC)_REG|KMEANS|PCA|ARIMA.*|CONTRIBUTION_ANALYSIS') THEN 'BUILT_IN'
    WHEN regexp_full_match(model_type, '(BOOSTED_TREE|RANDOM_FOREST|DNN|AUTOML)_.*|AUTOENCODER') THEN 'EXTERNAL'
  END AS training
FROM (
  SELECT text_id, upper(regexp_extract(text, '(?i)\bmodel_type\s*=\s*[''"](\w+)', 1)) AS model_type,
    regexp_matches(
      text, '(?i)\b((AI|ML)\.GENERATE\w*|AI\.(AGG|CLASSIFY|EMBED|IF|SCORE|SEARCH|SIMILARITY)|ML\.(ANNOTATE_IMAGE|PROCESS_DOCUMENT|TRANSCRIBE|TRANSLATE|UNDERSTAND_TEXT))\s*\('
    ) AS calls_service
  FROM query_texts
)
WHERE calls_service OR training IS NOT NULL;

CREATE TEMP TABLE reclassed AS
SELECT jobs.rowid AS job_row, billing_class, if(statement_type IN ('CREATE_MODEL', 'SCRIPT'), training, NULL) AS trains, calls_service AS calls,
  (SELECT count(*) FROM billing_classes) + dense_rank() OVER (ORDER BY billing_class, trains, calls) AS new_class
FROM jobs JOIN told USING (text_id)
WHERE trains IS NOT NULL OR calls;

INSERT INTO billing_classes
SELECT DISTINCT class.* REPLACE (new_class AS billing_class, trains AS training, calls AS calls_service)
FROM reclassed JOIN billing_classes AS class ON class.billing_class = reclassed.billing_class;
UPDATE jobs SET billing_class = new_class FROM reclassed WHERE jobs.rowid = job_row;
DROP TABLE told;
DROP TABLE reclassed;
