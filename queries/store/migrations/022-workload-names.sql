-- What imported files and admins say of workloads. A workload may have a row from each source; see Description.
CREATE TABLE workload_descriptions (
  workload VARCHAR NOT NULL,
  -- A dbt project, a tool, or "typed".
  source VARCHAR NOT NULL,
  authority VARCHAR NOT NULL,
  as_of TIMESTAMP NOT NULL,
  name VARCHAR,
  owner VARCHAR,
  owner_email VARCHAR,
  url VARCHAR,
  -- The model that a test belongs to, or those that an exposure depends on.
  parents VARCHAR[] NOT NULL,
  -- A JSON object of texts.
  facts VARCHAR NOT NULL
);
