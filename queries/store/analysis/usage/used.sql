SELECT id, sum(slot_ms) AS slot_ms FROM pieces GROUP BY id
