CREATE OR REPLACE TEMP TABLE kept_owners (project VARCHAR, labels VARCHAR, team VARCHAR, tool VARCHAR);
