SELECT DISTINCT project, CAST(to_json(labels) AS VARCHAR) AS labels FROM <jobs> WHERE user_email = ?
