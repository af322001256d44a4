DELETE FROM spans WHERE from_at = until_at
