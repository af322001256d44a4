UPDATE outbox SET state = :state, due_at = :due, attempts = attempts + 1, error = :error WHERE id = :id
