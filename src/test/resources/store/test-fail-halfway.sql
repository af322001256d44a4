DELETE FROM jobs;
SELECT error('the second half fails');
