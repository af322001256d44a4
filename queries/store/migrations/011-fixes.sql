-- When a fix starts, and what it is measured by.
SELECT 1;
