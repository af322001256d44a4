SET TimeZone = 'UTC';
-- One thread reads faster than the rows can be analysed, and each thread holds buffers of its own.
SET threads = 1;
SET temp_directory = '';
-- DuckDB tracks its place in the file only for a progress bar.
SET enable_progress_bar = true;
SET enable_progress_bar_print = false;
