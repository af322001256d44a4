-- The lines of a month's invoice, and those for its days that went on another, summed by day.
SELECT account, invoice_month, CAST(day AS VARCHAR) AS day, service, sku, feature, project, location, cost_type, currency, per_usd, usage_unit,
  sum(cost) AS cost, if(count(cost_at_list) = count(*), sum(cost_at_list), NULL) AS cost_at_list,
  sum(free_tier_credits) AS free_tier_credits, sum(discount_credits) AS discount_credits, sum(other_credits) AS other_credits,
  if(count(usage_amount) = count(*), sum(usage_amount), NULL) AS usage_amount
FROM invoice_lines
WHERE invoice_month = :month OR strftime(invoice_lines.day, '%Y-%m') = :month
GROUP BY ALL
