SELECT greatest(
  (SELECT max(billed_at) FROM jobs),
  (SELECT max(taken_at) FROM storage_snapshots),
  (SELECT max(until_at) FROM streaming_spans)
)
