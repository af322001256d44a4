INSERT INTO unreadable_rows
SELECT :source, :view, :subject, make_timestamp(CAST(nullif(minute, '') AS BIGINT)), CAST(row_count AS BIGINT), :cause, :now
FROM (SELECT unnest(string_split(:minutes, ',')) AS minute, unnest(string_split(:counts, ',')) AS row_count)
