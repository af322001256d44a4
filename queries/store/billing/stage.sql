-- Columns are in the order in which InvoiceBatch appends them.
CREATE TEMP TABLE staged_rows AS SELECT *, 0 AS details FROM invoice_lines LIMIT 0;

-- These two are named as a batch of jobs names its own, so that price-hidden-jobs.sql serves both.
CREATE TEMP TABLE staged_jobs AS FROM invoice_jobs LIMIT 0;
CREATE TEMP TABLE changed (billed_at TIMESTAMP);
