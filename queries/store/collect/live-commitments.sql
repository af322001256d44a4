SELECT commitment_id, edition, plan
FROM commitment_changes
WHERE admin_project = :project AND location = :location
QUALIFY row_number() OVER (PARTITION BY commitment_id ORDER BY changed_at DESC) = 1 AND slots > 0 AND changed_at < :before
