DELETE FROM <table>
WHERE project = :project AND coalesce(location = :location, true) AND taken_at <= :takenAt
