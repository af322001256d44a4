SELECT EXISTS (
  FROM summed_hours
  WHERE location = :location AND (:project IS NULL OR project = :project)
    AND hour >= date_trunc('hour', CAST(:from AS TIMESTAMP)) AND hour <= :until
)
