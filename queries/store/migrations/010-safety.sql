-- Whether any of a table's columns has a policy tag: NONE, SOME or UNKNOWN.
ALTER TABLE table_layouts ADD COLUMN policy_tags VARCHAR DEFAULT 'UNKNOWN';
