-- The staged texts that may be runs of a query with an old fingerprint. Such runs share its name.
SELECT shapes.fingerprint, text
FROM unknown_shapes AS shapes JOIN staged_texts ON text_id = sample_text_id
WHERE name IN (SELECT name FROM query_shapes JOIN inexact_queries USING (fingerprint) WHERE by_form AND NOT claimed)
