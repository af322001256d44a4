-- Pages that admins have saved by name. An address is a path with its query, and holds all of a page's state.
CREATE TABLE saved_views (name VARCHAR NOT NULL, address VARCHAR NOT NULL);
