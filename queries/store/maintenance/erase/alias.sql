SELECT alias FROM forgotten WHERE address_hash = sha256(:address)
