SELECT kind, project, location, epoch_us(from_at) AS from_us, epoch_us(until_at) AS until_us
FROM capacity_spans WHERE from_at < until_at AND (:project IS NULL OR project = :project)
