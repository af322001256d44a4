CREATE OR REPLACE TEMP TABLE new_groups (group_hash BIGINT, job_row BIGINT);
