SELECT EXISTS (
  FROM unreadable_rows WHERE source = :source AND view_name = :view AND coalesce(about >= :from AND about < :until, true)
)
