MERGE INTO collection_status
USING (SELECT :source, :view, :attemptedAt, make_timestamp(CAST(:succeededAt AS BIGINT)), :problem, :summary, :detail, :fix)
  AS attempt (source, view_name, attempted_at, succeeded_at, problem, summary, detail, fix)
USING (source, view_name)
WHEN MATCHED THEN UPDATE
WHEN NOT MATCHED THEN INSERT
