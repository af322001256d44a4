INSERT INTO spans VALUES (:reach, :project, :location, :from, :until)
