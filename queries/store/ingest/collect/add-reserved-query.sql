INSERT INTO reserved_queries VALUES (:project, :location, :reservation, :edition, :startedAt, :endedAt, :slotMs)
