-- A file with fewer fields takes nothing away: a listing of scheduled queries, for one, lacks the owners that a single one shows.
UPDATE staged_descriptions AS staged SET name = coalesce(staged.name, stored.name), owner = coalesce(staged.owner, stored.owner)
FROM workload_descriptions AS stored WHERE stored.source = staged.source AND stored.workload = staged.workload;
