SELECT EXISTS (FROM properties WHERE name = 'holds-removed-text')
