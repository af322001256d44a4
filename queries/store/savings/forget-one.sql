DELETE FROM findings WHERE id = :id
