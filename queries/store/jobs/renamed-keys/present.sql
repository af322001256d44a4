SELECT present FROM former_keys WHERE dimension = :dimension AND former = :former ORDER BY present
