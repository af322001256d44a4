-- All text, so that no value is changed by a guess at its type. A query can be 1 MB long.
-- Bad rows go to reject_errors, and the file is refused later. Otherwise one of them would mislead the choice of separator.
FROM read_csv(
  ?, skip = ?, header = true, all_varchar = true, quote = '"', escape = '"', comment = '',
  max_line_size = 8388608, buffer_size = 33554432, hive_partitioning = false,
  store_rejects = true
)
