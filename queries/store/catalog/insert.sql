INSERT INTO <table> FROM staged_catalog
