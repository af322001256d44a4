SELECT slug || coalesce(' (' || max(title) || ')', '') AS name,
  slug IN (SELECT labels['looker-context-history_slug'] FROM jobs WHERE tool = 'Looker') IS TRUE AS found
FROM staged_history GROUP BY slug
