SELECT location, sku, usd, epoch_us(effective_at) AS effective_us, sku_id FROM catalog_prices ORDER BY effective_at
