DELETE FROM <other>.properties WHERE name = 'holds-removed-text'
