UPDATE findings SET first_found_at = greatest(first_found_at, :at) WHERE id = :id
