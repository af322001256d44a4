SELECT subject, epoch_us(from_at) AS from_us, epoch_us(until_at) AS until_us FROM mutes ORDER BY until_at
