-- The tables that have been written since some day, and that are read only to write others, if at all.
SELECT table_name FROM table_writes
ANTI JOIN (FROM table_reads WHERE destination IS NULL) USING (table_name)
WHERE first_day <= :writtenBy
