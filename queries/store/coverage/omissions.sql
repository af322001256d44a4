WITH wanted AS (SELECT unnest(string_split(:views, ',')) AS view_name)
SELECT format(
  '{:,} {} of the {} of {} could not be read, so this figure is not exact. The status page says why.',
  sum(row_count)::BIGINT, if(sum(row_count) = 1, 'row', 'rows'), subject, source
) AS sentence
FROM unreadable_rows JOIN wanted USING (view_name)
WHERE coalesce(about >= :from AND about < :until, true)
GROUP BY source, subject
UNION ALL
SELECT format('BigQuery has no column {} for {}. {}', column_name, source, effect_on_total)
FROM missing_columns JOIN wanted USING (view_name)
WHERE effect_on_total IS NOT NULL
ORDER BY sentence
