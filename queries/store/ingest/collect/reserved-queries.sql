SELECT *, epoch_us(started_at) AS started_us, epoch_us(ended_at) AS ended_us FROM reserved_queries WHERE ended_at >= :oldest ORDER BY started_at
