CREATE OR REPLACE TEMP TABLE unknown_shapes AS
FROM staged_shapes ANTI JOIN query_shapes USING (fingerprint)
WHERE lpad(lower(hex(fingerprint)), 16, '0') NOT IN (SELECT former FROM former_keys);

-- Those that may be runs of a query with an old fingerprint. Such runs share its name.
CREATE OR REPLACE TEMP TABLE candidate_shapes AS
FROM unknown_shapes
WHERE name IN (SELECT name FROM query_shapes JOIN inexact_queries USING (fingerprint) WHERE by_form AND NOT claimed);

CREATE OR REPLACE TEMP TABLE masked_forms (fingerprint BIGINT, form BIGINT);
