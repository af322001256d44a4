-- TextUpgrade runs next, in the same transaction, with the statements in 009/.

-- Whether the sample is a text that BigQuery refused, which has lost its names.
ALTER TABLE query_shapes ADD COLUMN names_masked BOOLEAN DEFAULT false;

-- Fingerprints and origins that jobs are not stored under, with those that they are stored under instead.
CREATE TABLE former_keys (dimension VARCHAR NOT NULL, former VARCHAR NOT NULL, present VARCHAR NOT NULL);

-- Queries whose masked text lacks something that their fingerprint now rests on. The first run that proves to be
-- theirs claims them: by having their code, or if by_form, by having their form once it is masked too.
CREATE TABLE inexact_queries (fingerprint BIGINT NOT NULL, by_form BOOLEAN NOT NULL, claimed BOOLEAN NOT NULL);
