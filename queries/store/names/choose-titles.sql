-- Looker's history has no dates, so of a dashboard's titles the one that goes with the newest stored job wins.
-- Of two that go with the same job, it is the one imported last. Where neither has a job, merge.sql takes the newer file's.
CREATE OR REPLACE TEMP TABLE chosen_titles AS
WITH ran AS MATERIALIZED (
  SELECT labels['looker-context-history_slug'] AS slug, billed_at FROM jobs WHERE tool = 'Looker' AND EXISTS (FROM staged_history)
),
offered AS (
  SELECT DISTINCT ON (workload) workload, title, coalesce(billed_at, '-infinity') AS offered_at
  FROM staged_history LEFT JOIN ran USING (slug) WHERE title IS NOT NULL
  ORDER BY workload, offered_at DESC, title
),
stored AS (
  SELECT workload, max(billed_at) AS stored_at FROM looker_history JOIN ran USING (slug)
  WHERE workload IN (SELECT workload FROM workload_descriptions WHERE source = 'Looker') GROUP BY workload
)
SELECT workload, title, offered_at, coalesce(stored_at, '-infinity') AS stored_at FROM offered LEFT JOIN stored USING (workload);

DELETE FROM staged_descriptions AS staged USING chosen_titles AS chosen
WHERE staged.workload = chosen.workload AND (name != title OR offered_at < stored_at);

DELETE FROM workload_descriptions WHERE source = 'Looker' AND workload IN (SELECT workload FROM chosen_titles WHERE offered_at >= stored_at AND isfinite(offered_at));
