SELECT text_id, text, text_id IN (FROM refused_texts) AS refused FROM query_texts WHERE rowid >= :first AND rowid < :end
