-- Adds what reads the subject, directly or not. Only its own tests are of interest.
CREATE OR REPLACE TEMP TABLE downstream AS
WITH RECURSIVE walk (id, steps, next) USING KEY (id) AS (
  SELECT id, 0, id FROM subject WHERE is_start
  UNION ALL
  SELECT head, min(steps) + 1, min(tail) FROM arcs JOIN walk ON tail = walk.id
  WHERE role != <development> AND (role != <test> OR steps <= 1) AND head NOT IN (SELECT id FROM recurring.walk)
  GROUP BY head
)
FROM walk;

INSERT INTO members
SELECT 'DOWNSTREAM', downstream.*, false, graph_nodes.* EXCLUDE (id) FROM downstream JOIN derived.graph_nodes USING (id) ANTI JOIN subject USING (id);
