-- The optional columns that a view lacked when it was last read. The effect is set where a total may be off for it.
CREATE TABLE missing_columns (
  source VARCHAR NOT NULL, view_name VARCHAR NOT NULL, column_name VARCHAR NOT NULL, effect_on_total VARCHAR, noticed_at TIMESTAMP NOT NULL
);

-- How many rows could not be read, by the minute that they are about; NULL in a view of the present.
CREATE TABLE unreadable_rows (
  source VARCHAR NOT NULL,
  view_name VARCHAR NOT NULL,
  subject VARCHAR NOT NULL,
  about TIMESTAMP,
  row_count BIGINT NOT NULL,
  cause VARCHAR NOT NULL,
  noticed_at TIMESTAMP NOT NULL
);

-- The times of a view that have been read, and late enough that they need not be again.
CREATE TABLE settled_windows (source VARCHAR NOT NULL, view_name VARCHAR NOT NULL, from_at TIMESTAMP NOT NULL, until_at TIMESTAMP NOT NULL);

INSERT INTO settled_windows
SELECT source, view_name, date_trunc('day', succeeded_at - to_days(history)), date_trunc('day', succeeded_at - to_hours(overlap))
FROM collection_status
JOIN (
  VALUES ('JOBS_TIMELINE', 31, 6), ('TABLE_STORAGE_USAGE_TIMELINE', 90, 168), ('STREAMING_TIMELINE', 31, 2), ('WRITE_API_TIMELINE', 31, 2)
) AS views (view_name, history, overlap) USING (view_name)
WHERE succeeded_at IS NOT NULL;

-- Our own queries of the last 30 days that ran in a reservation.
CREATE TABLE reserved_queries (
  project VARCHAR NOT NULL,
  location VARCHAR NOT NULL,
  reservation VARCHAR NOT NULL,
  edition VARCHAR,
  started_at TIMESTAMP NOT NULL,
  ended_at TIMESTAMP NOT NULL,
  slot_ms BIGINT NOT NULL
);
