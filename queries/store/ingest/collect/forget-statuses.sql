DELETE FROM collection_status WHERE problem IS NOT NULL AND NOT list_contains(string_split(:sources, chr(10)), source)
