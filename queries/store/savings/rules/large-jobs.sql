-- For each project: twice the largest on-demand job of any query that ran on four days or more, in
-- whole GiB, and the jobs above that.
WITH billed AS (
  SELECT project, fingerprint, bytes_billed, billed_at FROM jobs
  WHERE billed_at >= :start AND done AND NOT has_children AND list_contains(CAST(:classes AS INTEGER[]), billing_class)
  -- Sums do not say how large each job was, so a project that has any gets no cap.
  QUALIFY count(summed_by) OVER (PARTITION BY project) = 0
),
caps AS (
  SELECT project, (ceil(2 * max(usual) / 1073741824) * 1073741824)::BIGINT AS cap
  FROM (
    SELECT project, quantile_disc(largest, 0.9) AS usual
    FROM (SELECT project, fingerprint, max(bytes_billed) AS largest FROM billed GROUP BY project, fingerprint, date_trunc('day', billed_at))
    GROUP BY project, fingerprint HAVING count(*) >= 4
  )
  GROUP BY project
)
SELECT project, cap AS bytes, count(*) FILTER (bytes_billed > cap) AS times,
  coalesce(sum(bytes_billed) FILTER (bytes_billed > cap), 0)::BIGINT AS blocked_bytes
FROM billed JOIN caps USING (project)
GROUP BY ALL
