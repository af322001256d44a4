-- The oldest waiting message of each recipient, if its time has come. Messages keep their order.
SELECT id, medium, recipient, payload, attempts, epoch_us(queued_at) AS queued_us
FROM outbox
WHERE state = 'WAITING'
QUALIFY row_number() OVER (PARTITION BY medium, recipient ORDER BY queued_at, rowid) = 1 AND due_at <= :now
