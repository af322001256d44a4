CREATE OR REPLACE TEMP TABLE charges (job_row BIGINT, share INTEGER, charge BIGINT, carried BIGINT);
CREATE OR REPLACE TEMP TABLE carried (job_row BIGINT, quarter BIGINT, share INTEGER, charge BIGINT);
