-- What was sent since the backup is not in it. So the watch starts afresh, and what was waiting then is given up.
DELETE FROM properties WHERE name IN ('watching-since', 'checked-until');
UPDATE outbox SET state = 'FAILED', error = 'Given up when a backup was restored; it may have been sent.' WHERE state = 'WAITING';
