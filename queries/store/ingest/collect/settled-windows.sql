SELECT epoch_us(from_at) AS from_us, epoch_us(until_at) AS until_us FROM settled_windows WHERE source = :source AND view_name = :view
