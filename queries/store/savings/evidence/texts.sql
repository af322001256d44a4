SELECT shapes.fingerprint, text
FROM query_shapes AS shapes JOIN query_texts ON text_id = sample_text_id
WHERE shapes.fingerprint IN (SELECT CAST(unnest(string_split(:fingerprints, ',')) AS BIGINT))
