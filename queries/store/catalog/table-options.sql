SELECT *, epoch_us(expires_at) AS expires_us FROM table_options
