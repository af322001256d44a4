-- 64 MiB for one object, which for a jobs.list reply is the whole file.
SELECT CAST(json AS VARCHAR)
FROM read_json_objects(?, format = 'auto', compression = 'uncompressed', maximum_object_size = 67108864, hive_partitioning = false)
