SELECT EXISTS (
  FROM jobs WHERE location = :location AND (:project IS NULL OR project = :project) AND labels[:ownLabel] IS NULL
)
