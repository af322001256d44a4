SET TimeZone = 'UTC';
-- One thread reads faster than the rows can be analysed, and each thread holds buffers of its own.
SET threads = 1;
SET temp_directory = '';
