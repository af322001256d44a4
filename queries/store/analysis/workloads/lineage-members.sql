-- The members that are listed or drawn: see Lineage.Member.
SELECT side, id, members.workload, members.environment, members.table_name, members.example, (members.steps + 1) // 2 AS steps, members.exclusive,
  coalesce(via.table_name, <table>) AS via, (rank <= <rows>) IS TRUE AS listed, id IN (SELECT tail FROM drawn_arcs UNION SELECT head FROM drawn_arcs) AS drawn
FROM members
LEFT JOIN (SELECT side, id, rank FROM ranked) USING (side, id)
LEFT JOIN (SELECT side, id AS next, table_name FROM members) AS via USING (side, next)
WHERE listed OR drawn
ORDER BY side DESC, rank, members.table_name
