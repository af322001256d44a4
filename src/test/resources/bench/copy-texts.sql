-- Follows multiply.sql, once for each copy, so that texts stay in the order of their numbers.
INSERT INTO query_texts
SELECT * REPLACE (
  number + getvariable('copy') * getvariable('stride') AS number,
  renamed(text_id, getvariable('copy')) AS text_id,
  renamed(fingerprint, if(fingerprint IN (SELECT fingerprint FROM one_off_queries), getvariable('copy'), 0)) AS fingerprint
)
FROM query_texts
WHERE number < getvariable('stride') AND text_id IN (SELECT text_id FROM one_off_texts);

INSERT INTO text_words
SELECT * REPLACE (first_number + getvariable('copy') * getvariable('stride') AS first_number) FROM text_words
WHERE first_number < getvariable('stride') - 65536;
