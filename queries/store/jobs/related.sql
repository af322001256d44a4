SELECT rowid FROM jobs WHERE <column> = :id AND billed_at BETWEEN :start AND :end ORDER BY billed_at LIMIT :rows
