SELECT fingerprint, text FROM candidate_shapes JOIN plain_texts ON text_id = sample_text_id
