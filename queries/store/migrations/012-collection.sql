-- What a collection could not read.
SELECT 1;
