FROM read_parquet(?, binary_as_string = true, hive_partitioning = false)
