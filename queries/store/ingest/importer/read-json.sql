SELECT CAST(json AS VARCHAR)
FROM read_json_objects(?, format = 'auto', compression = 'uncompressed', maximum_object_size = ?, hive_partitioning = false)
