-- The word index is left out: it is made again from the texts that change.
SELECT schema_name, table_name, column_name, data_type
FROM duckdb_columns()
WHERE table_oid IN (SELECT table_oid FROM duckdb_tables() WHERE table_name != 'text_words' AND (<tables>))
  AND regexp_matches(data_type, 'VARCHAR|JSON')
ORDER BY ALL
