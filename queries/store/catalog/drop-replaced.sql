DELETE FROM <table> WHERE name IN (SELECT name FROM staged_catalog)
