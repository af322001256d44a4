SELECT EXISTS (FROM summed_hours) OR EXISTS (FROM staged_jobs WHERE summed_jobs IS NOT NULL)
