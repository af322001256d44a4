DELETE FROM reserved_queries WHERE ended_at < :oldest
