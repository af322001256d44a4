-- The erased people whose address still appears. Only its hash is stored, so everything that looks like an address is hashed.
WITH texts(text) AS (
  SELECT text FROM plain_texts UNION ALL <values>
),
-- As a URL or HTML would escape it. Any other escape, or the prefix of a raw string, only ends a word.
unescaped AS (
  SELECT text.regexp_replace('%40|&#64;', '@', 'g').regexp_replace('%27|&#39;', '''', 'g').regexp_replace('%2B|&#43;', '+', 'gi')
    .regexp_replace('%[0-9A-F]{2}|\\[nrt]|\b[rb]''', ' ', 'gi') AS text
  FROM texts WHERE regexp_matches(text, '@|%40|&#64;')
),
addresses AS (
  SELECT lower(unnest(regexp_extract_all(text, '\w[\w.+''-]*@[\w-]+(?:\.[\w-]+)+'))) AS address FROM unescaped
  UNION
  SELECT user_email FROM <jobs>
)
SELECT address, alias FROM addresses JOIN forgotten ON address_hash = sha256(address)
