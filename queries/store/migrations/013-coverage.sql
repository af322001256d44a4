-- Which time each source covers.
SELECT 1;
