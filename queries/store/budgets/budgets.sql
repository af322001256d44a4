SELECT fields FROM budgets ORDER BY name
