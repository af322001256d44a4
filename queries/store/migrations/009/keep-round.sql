-- The fingerprints are known only at the end.
INSERT INTO new_texts SELECT text_id, 0, text FROM round_texts;
INSERT INTO reread FROM round_reread;
CREATE OR REPLACE TEMP TABLE round_texts AS SELECT text_id, text FROM new_texts LIMIT 0;
CREATE OR REPLACE TEMP TABLE round_reread AS FROM reread LIMIT 0;
