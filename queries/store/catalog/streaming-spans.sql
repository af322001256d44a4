SELECT project, location, api, epoch_us(from_at) AS from_us, epoch_us(until_at) AS until_us
FROM streaming_spans WHERE :project IS NULL OR project = :project
