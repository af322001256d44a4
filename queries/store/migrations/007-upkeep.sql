-- Jobs that now count only in a daily total, so that one seen again is not counted twice. A NULL project could be any.
CREATE TABLE rolled_up_jobs (id_hash BIGINT NOT NULL, project VARCHAR, billed_at TIMESTAMP NOT NULL);

-- Scripts whose cost is in a daily total, as their own or as that of their statements, so that the other is not added.
CREATE TABLE rolled_up_scripts (job_id VARCHAR NOT NULL, project VARCHAR, billed_at TIMESTAMP NOT NULL, by_statements BOOLEAN NOT NULL);

-- The times that are held as daily totals, and the zone that was configured when they were made.
CREATE TABLE rolled_up_spans (from_at TIMESTAMP NOT NULL, until_at TIMESTAMP NOT NULL, zone VARCHAR NOT NULL);

-- People whose identity was removed, by the SHA-256 of their address, so that later jobs of theirs lose it too.
CREATE TABLE forgotten (address_hash VARCHAR NOT NULL, alias VARCHAR NOT NULL);
