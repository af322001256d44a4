-- Makes ten of each job, at the same time. What occurred once gets a new name in each copy, and what recurred recurs ten times
-- as often. Copy 0 is the original.
CREATE TEMP MACRO renamed(id, copy) AS if(copy = 0, id, xor(id, CAST(hash(copy) >> 1 AS BIGINT)));
CREATE TEMP MACRO rehashed(hex, copy) AS if(copy = 0, hex, left(sha256(hex || copy), length(hex)));
CREATE TEMP MACRO suffixed(name, copy) AS if(copy = 0, name, name || '_k' || chr(97 + CAST(copy AS INTEGER)));

CREATE TEMP TABLE one_off_queries AS SELECT fingerprint, true AS one_off FROM jobs GROUP BY ALL HAVING count(*) = 1;
CREATE TEMP TABLE one_off_texts AS
SELECT text_id, true AS own_text FROM jobs LEFT JOIN one_off_queries USING (fingerprint)
GROUP BY text_id HAVING count(*) = 1 OR bool_or(one_off);

CREATE TABLE originals AS
FROM jobs LEFT JOIN one_off_queries USING (fingerprint) LEFT JOIN one_off_texts USING (text_id) ORDER BY billed_at;
DELETE FROM jobs;

-- In the order of time, as a collector stores them. DuckDB lacks the hash of job ids, so a copy's own page is not found.
INSERT INTO jobs BY NAME
SELECT * EXCLUDE (copy, one_off, own_text) REPLACE (
  suffixed(job_id, copy) AS job_id,
  suffixed(parent_job_id, copy) AS parent_job_id,
  renamed(id_hash, copy) AS id_hash,
  renamed(exact_hash, copy) AS exact_hash,
  renamed(text_id, if(own_text, copy, 0)) AS text_id,
  renamed(fingerprint, if(one_off, copy, 0)) AS fingerprint,
  renamed(code_hash, if(one_off, copy, 0)) AS code_hash,
  renamed(hour_hash, if(one_off, copy, 0)) AS hour_hash,
  rehashed(google_hash, if(one_off, copy, 0)) AS google_hash,
  [suffixed(name, if(one_off, copy, 0)) FOR name IN tables_read] AS tables_read,
  map(map_keys(labels), [rehashed(value, if(length(value) = 32, copy, 0)) FOR value IN map_values(labels)]) AS labels
)
FROM (SELECT *, unnest(range(10)) AS copy FROM originals);
DROP TABLE originals;

INSERT INTO query_shapes
SELECT shape.* REPLACE (renamed(fingerprint, copy) AS fingerprint, renamed(sample_text_id, copy) AS sample_text_id)
FROM (FROM query_shapes SEMI JOIN one_off_queries USING (fingerprint)) AS shape, range(1, 10) AS copies (copy);

-- The copies of a text have its wording. Their numbers start a segment of the index, so that its whole segments can be copied too.
SET VARIABLE stride = (SELECT (max(number) // 65536 + 1) * 65536 FROM query_texts);
INSERT INTO text_segments
SELECT first_number + copy * getvariable('stride'), size FROM text_segments, range(1, 10) AS copies (copy) WHERE first_number < getvariable('stride') - 65536;
