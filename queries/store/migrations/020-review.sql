-- The last review for savings, if any. StoredReview has the meaning of the columns.
CREATE TABLE review (
  id UUID NOT NULL,
  basis VARCHAR NOT NULL,
  marks VARCHAR NOT NULL,
  outcome VARCHAR NOT NULL,
  made_at TIMESTAMP NOT NULL,
  seen VARCHAR NOT NULL,
  withdrawn VARCHAR NOT NULL,
  run VARCHAR NOT NULL,
  parsed VARCHAR NOT NULL
);

-- See UnreviewedWrites.
CREATE TABLE unreviewed_writes (id UUID NOT NULL, first_hour BIGINT NOT NULL, checked BOOLEAN NOT NULL);
