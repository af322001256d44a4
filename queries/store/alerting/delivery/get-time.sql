SELECT CAST(value AS BIGINT) FROM properties WHERE name = :name
