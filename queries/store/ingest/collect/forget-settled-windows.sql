DELETE FROM settled_windows WHERE source = :source AND view_name = :view
