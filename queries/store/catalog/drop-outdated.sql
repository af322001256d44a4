DELETE FROM staged_catalog AS new
WHERE EXISTS (FROM <table> AS old WHERE old.name = new.name AND old.taken_at > new.taken_at)
  OR EXISTS (
    FROM catalog_reads AS later
    WHERE later.subject = :subject AND later.project = new.project
      AND coalesce(later.location = new.location, true) AND later.taken_at > new.taken_at
  )
