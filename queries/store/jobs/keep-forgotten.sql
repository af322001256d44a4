UPDATE staged_jobs
SET user_email = alias, error_message = replace(error_message, user_email, alias)
FROM (
  SELECT address, alias FROM (SELECT DISTINCT user_email AS address FROM staged_jobs WHERE EXISTS (FROM forgotten))
  JOIN forgotten ON address_hash = sha256(address)
)
WHERE user_email = address;
