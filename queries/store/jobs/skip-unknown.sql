INSERT INTO matches SELECT seq, NULL, true FROM staged_jobs ANTI JOIN matches USING (seq);
