INSERT INTO missing_columns VALUES (:source, :view, :column, :effect, :now)
