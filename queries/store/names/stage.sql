CREATE OR REPLACE TEMP TABLE staged_descriptions AS SELECT * REPLACE ('' AS parents) FROM workload_descriptions LIMIT 0;
CREATE OR REPLACE TEMP TABLE staged_history (slug VARCHAR, workload VARCHAR, person VARCHAR, title VARCHAR);
