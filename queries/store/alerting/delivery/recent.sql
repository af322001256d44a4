SELECT *, epoch_us(raised_at) AS raised_us FROM alerts WHERE raised_at >= :since ORDER BY raised_at DESC, id LIMIT :rows
