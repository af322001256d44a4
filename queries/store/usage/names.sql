SELECT fingerprint, name FROM query_shapes WHERE fingerprint IN (SELECT unnest(CAST(:fingerprints AS BIGINT[])))
