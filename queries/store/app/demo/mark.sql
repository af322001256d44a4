INSERT INTO properties VALUES ('demo', 'true')
