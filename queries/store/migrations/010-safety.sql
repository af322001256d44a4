-- What decides whether a statement is safe to run.
SELECT 1;
