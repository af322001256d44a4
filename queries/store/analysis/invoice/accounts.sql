-- The billing account that each project was last billed to.
SELECT project, arg_max(account, day) AS account
FROM invoice_lines
WHERE account IS NOT NULL AND project IS NOT NULL
GROUP BY project
