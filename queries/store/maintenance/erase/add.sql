INSERT INTO forgotten VALUES (sha256(:address), :alias)
