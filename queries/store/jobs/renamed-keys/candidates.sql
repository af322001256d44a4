-- Runs of one query have one name, which spares reading the other texts.
SELECT shapes.fingerprint, text
FROM unknown_shapes AS shapes JOIN staged_texts ON text_id = sample_text_id
WHERE name IN (SELECT name FROM query_shapes JOIN inexact_queries USING (fingerprint) WHERE by_form AND NOT claimed)
