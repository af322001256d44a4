UPDATE text_sources SET asked_from = :until
WHERE location = :location AND (:project IS NULL OR project = :project) AND asked_from < :until AND :until < asked_until - INTERVAL 3 DAY
