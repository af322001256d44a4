-- Facts that decide what a job or an invoice line is billed as.
SELECT 1;
