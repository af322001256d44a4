UPDATE findings SET reopened_at = :at WHERE id = :id
