-- The days with any record of storage.
SELECT day FROM storage_snapshots UNION SELECT day FROM storage_usage
