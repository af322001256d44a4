SELECT admin_project, location, commitment_id, epoch_us(changed_at) AS changed_us, edition, plan, slots
FROM commitment_changes
QUALIFY row_number() OVER (PARTITION BY admin_project, location, commitment_id ORDER BY changed_at DESC) = 1 AND slots > 0
