-- Its dry run needs the right to run queries, and no other.
SELECT 1
