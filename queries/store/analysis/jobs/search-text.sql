SELECT DISTINCT fingerprint FROM query_texts WHERE regexp_matches(text, :pattern)
