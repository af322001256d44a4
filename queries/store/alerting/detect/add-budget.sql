INSERT INTO budgets VALUES (:name, :fields)
