SELECT source, view_name, sum(row_count)::BIGINT AS row_count, arg_max(cause, noticed_at) AS cause
FROM unreadable_rows
WHERE noticed_at >= :since
GROUP BY source, view_name
ORDER BY source, view_name
