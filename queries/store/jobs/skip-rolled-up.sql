INSERT INTO matches
SELECT seq, NULL, true FROM incoming AS new
SEMI JOIN rolled_up_jobs AS old
  ON old.id_hash = new.id_hash AND abs(date_diff('hour', old.billed_at, coalesce(new.ended_at, new.started_at, new.created_at))) <= 48
WHERE seq NOT IN (SELECT seq FROM matches);
