INSERT INTO alerts VALUES (:id, :at, :kind, :subject, CAST(CAST(:keys AS JSON) AS VARCHAR[]), :text, :path)
