-- The SQL is most of a job's row, and would only be escaped to be unescaped again.
SELECT CAST(to_json(struct_update(exported_row, query := NULL)) AS VARCHAR), query FROM (<table>) AS exported_row
