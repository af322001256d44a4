CREATE OR REPLACE TEMP TABLE staged_usage AS FROM storage_usage LIMIT 0;
