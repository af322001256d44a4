DELETE FROM query_texts
WHERE text_id NOT IN (SELECT text_id FROM jobs WHERE text_id IS NOT NULL UNION SELECT sample_text_id FROM query_shapes);
