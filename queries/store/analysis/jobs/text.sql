SELECT text FROM query_texts WHERE text_id = :id
