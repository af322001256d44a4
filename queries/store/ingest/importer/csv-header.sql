-- The columns that a CSV file would have if so many lines were skipped.
FROM read_csv(
  ?, skip = ?, header = true, all_varchar = true, quote = '"', escape = '"', comment = '',
  max_line_size = 8388608, buffer_size = 33554432, hive_partitioning = false, ignore_errors = true
)
LIMIT 0
