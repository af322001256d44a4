CREATE OR REPLACE TEMP TABLE new_profiles (profile BIGINT, job_row BIGINT);
