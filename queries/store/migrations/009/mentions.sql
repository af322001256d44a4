SELECT rowid AS row_id, <column> AS value FROM <table> WHERE rowid >= :first AND rowid < :end
