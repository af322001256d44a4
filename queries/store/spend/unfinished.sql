SELECT count(*) FROM jobs WHERE NOT done AND billed_at >= :start AND billed_at < :end
