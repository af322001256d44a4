-- The erased people whose address still appears. Only its hash is stored, so everything that looks like an address is hashed.
WITH texts AS (
  SELECT concat_ws(' ', error_message, origin, array_to_string(map_values(labels), ' ')) AS text FROM <jobs>
  UNION ALL SELECT text FROM plain_texts
  UNION ALL SELECT recipient FROM outbox
  UNION ALL SELECT subject FROM mutes
  UNION ALL SELECT fields FROM budgets
  UNION ALL SELECT concat_ws(' ', workload, name, owner, owner_email, url, facts) FROM workload_descriptions
  UNION ALL SELECT DISTINCT concat_ws(' ', workload, person) FROM looker_history
),
addresses AS (
  SELECT lower(unnest(regexp_extract_all(text, '\w[\w.+''-]*@[\w-]+(?:\.[\w-]+)+'))) AS address FROM texts WHERE contains(text, '@')
  UNION
  SELECT user_email FROM <jobs>
)
SELECT address, alias FROM addresses JOIN forgotten ON address_hash = sha256(address)
