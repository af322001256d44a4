SELECT EXISTS (FROM properties WHERE name = 'demo')
