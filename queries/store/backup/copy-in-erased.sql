INSERT INTO forgotten SELECT * FROM <other>.forgotten ANTI JOIN forgotten AS known USING (address_hash);
