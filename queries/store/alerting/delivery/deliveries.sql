SELECT alert_id, medium, recipient, state, error, epoch_us(due_at) AS due_us
FROM outbox
WHERE alert_id IN (SELECT unnest(string_split(:ids, ' ')))
ORDER BY medium DESC, recipient
