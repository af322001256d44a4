SELECT EXISTS (FROM staged_jobs SEMI JOIN invoice_jobs USING (id_hash))
