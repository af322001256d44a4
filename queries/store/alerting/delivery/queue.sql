INSERT INTO outbox VALUES (:id, :alertId, :medium, :recipient, :payload, 'WAITING', :now, :now, 0, NULL)
