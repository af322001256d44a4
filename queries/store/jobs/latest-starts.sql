SELECT epoch_us(coalesce(created_at, billed_at)) FROM jobs WHERE <floor> AND <filter> ORDER BY billed_at DESC LIMIT :rows
