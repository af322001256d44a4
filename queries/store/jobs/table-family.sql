-- One name for a table's partitions, its date shards and dbt's temporary copy of it.
CREATE OR REPLACE TEMP MACRO table_family(name) AS
  regexp_replace(name, '[$].*$|__dbt_(tmp|backup)[_0-9]*$', '')
    .regexp_replace('(^|\D)(19|20)\d\d[_-]?(0[1-9]|1[0-2])([_-]?[0-3]\d([_T]?\d\d(_?\d\d){0,2})?)?(_[^.]*)?$', '\1*\7');

-- Likewise for a name that a query reads, which may be a wildcard for some of the shards.
CREATE OR REPLACE TEMP MACRO read_family(name) AS
  if(ends_with(name, '*'), regexp_replace(name, '(\D)(19|20)[\d_-]*[*]$', '\1*'), table_family(name));

CREATE OR REPLACE TEMP MACRO table_number(name) AS CASE WHEN name IS NOT NULL THEN CAST(hash(name) >> 1 AS BIGINT) END;
