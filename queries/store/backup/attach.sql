ATTACH '<file>' AS <other> (TYPE duckdb)
