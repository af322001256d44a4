DELETE FROM missing_columns WHERE source = :source AND view_name = :view
