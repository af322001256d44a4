project, job_id, parent_job_id, done, has_children, user_email, billing_class, destination, fingerprint,
bytes_billed, bytes_processed, slot_ms, error_message, text_id, tool, origin, scheduler, summed_by, job_count,
epoch_us(created_at) AS created_us, epoch_us(started_at) AS started_us, epoch_us(billed_at) AS billed_us
