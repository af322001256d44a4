SELECT CAST(to_json(exported_row) AS VARCHAR) FROM (<table>) AS exported_row
