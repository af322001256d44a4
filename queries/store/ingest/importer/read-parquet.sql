SELECT CAST(to_json(exported_row) AS VARCHAR)
FROM read_parquet(?, binary_as_string = true, hive_partitioning = false) AS exported_row
