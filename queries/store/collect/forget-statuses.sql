DELETE FROM collection_status WHERE NOT list_contains(string_split(:sources, chr(10)), source)
