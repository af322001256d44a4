DELETE FROM collection_status WHERE view_name = :view
