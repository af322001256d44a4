SELECT payload FROM outbox WHERE alert_id = :id AND medium = 'EMAIL' LIMIT 1
