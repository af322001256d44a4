CREATE TABLE IF NOT EXISTS new_texts (text_id BIGINT NOT NULL, fingerprint BIGINT NOT NULL, text VARCHAR NOT NULL USING COMPRESSION uncompressed);
CREATE TABLE IF NOT EXISTS reread AS FROM round_reread;
CREATE TABLE IF NOT EXISTS reread_basis (basis UBIGINT);

-- What an earlier attempt read is void if the setting has changed since, or if 0.2.0 has changed the texts.
CREATE TEMP TABLE basis AS
SELECT hash(<keep>, (SELECT bit_xor(text_id) FROM query_texts), (SELECT bit_xor(text_id) FROM refused_texts),
  (SELECT count(*) FROM forgotten)) AS basis;
DELETE FROM new_texts WHERE NOT EXISTS (FROM reread_basis JOIN basis USING (basis));
DELETE FROM reread WHERE NOT EXISTS (FROM reread_basis JOIN basis USING (basis));
DELETE FROM reread_basis;
INSERT INTO reread_basis FROM basis;
DROP TABLE basis;
