SELECT project, location, refused, problem FROM text_sources ORDER BY project, location
