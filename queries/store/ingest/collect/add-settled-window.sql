INSERT INTO settled_windows VALUES (:source, :view, :from, :until)
