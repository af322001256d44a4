SELECT count(*) > 0 FROM (DESCRIBE <table>) WHERE column_name = 'query' AND column_type = 'VARCHAR'
