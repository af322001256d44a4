SET VARIABLE price_changes = CAST(:micros AS BIGINT[])
