INSERT INTO catalog_prices VALUES (:location, :sku, :usd, :effective, :skuId)
