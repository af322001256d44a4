SELECT text FROM query_texts WHERE text_id = (SELECT min(sample_text_id) FROM query_shapes WHERE fingerprint = :fingerprint)
