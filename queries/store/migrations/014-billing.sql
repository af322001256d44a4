-- When a line's usage began. NULL for a sum of its whole day.
ALTER TABLE invoice_lines ADD COLUMN hour_at TIMESTAMP;
-- The label goog-bq-feature-type.
ALTER TABLE invoice_lines ADD COLUMN feature VARCHAR;

-- Whether a job's source could have named a reservation. NULL for jobs stored before this was kept.
ALTER TABLE jobs ADD COLUMN reservation_known BOOLEAN;
