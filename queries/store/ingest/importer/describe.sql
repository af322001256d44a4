-- As JSON, each value gains its name, four quotes and a colon.
SELECT bool_or(column_name = 'query' AND column_type = 'VARCHAR') AS has_query, sum(length(column_name) + 5) AS names_length
FROM (DESCRIBE <table>)
