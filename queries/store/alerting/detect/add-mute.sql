INSERT INTO mutes VALUES (:subject, :now, :until)
