-- Jobs that now count only in a daily total, so that one seen again is not counted twice.
CREATE TABLE rolled_up_jobs (id_hash BIGINT NOT NULL, billed_at TIMESTAMP NOT NULL);

-- People whose identity was removed, by the SHA-256 of their address, so that later jobs of theirs lose it too.
CREATE TABLE forgotten (address_hash VARCHAR NOT NULL, alias VARCHAR NOT NULL);
