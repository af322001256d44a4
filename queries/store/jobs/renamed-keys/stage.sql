CREATE OR REPLACE TEMP TABLE unknown_shapes AS
FROM staged_shapes ANTI JOIN query_shapes USING (fingerprint)
WHERE lpad(lower(hex(fingerprint)), 16, '0') NOT IN (SELECT former FROM former_keys);

CREATE OR REPLACE TEMP TABLE masked_forms (fingerprint BIGINT, form BIGINT);
