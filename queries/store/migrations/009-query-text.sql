-- Stored query texts and fingerprints.
SELECT 1;
