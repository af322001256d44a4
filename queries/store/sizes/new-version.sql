UPDATE properties SET value = uuid() WHERE name = 'sizes-version'
