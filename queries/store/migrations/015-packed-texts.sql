-- The texts are packed between this step and the next, so that an upgrade that is stopped can carry on.
ALTER TABLE query_texts RENAME TO unpacked_texts;

-- The package store.texts reads and writes these four tables.
CREATE TABLE query_texts (
  -- Counts up in the order of arrival.
  number INTEGER NOT NULL,
  text_id BIGINT NOT NULL,
  fingerprint BIGINT NOT NULL,
  dictionary BIGINT NOT NULL,
  may_hold_address BOOLEAN NOT NULL,
  packed BLOB NOT NULL USING COMPRESSION uncompressed
);

-- New texts are packed with the dictionary of the highest generation.
CREATE TABLE text_dictionaries (dictionary BIGINT NOT NULL, generation INTEGER NOT NULL, content BLOB NOT NULL USING COMPRESSION uncompressed);

-- The runs of texts that are indexed, and for each word in a run, which of its texts have it.
CREATE TABLE text_segments (first_number INTEGER NOT NULL, size INTEGER NOT NULL);
CREATE TABLE text_words (first_number INTEGER NOT NULL, word VARCHAR NOT NULL, texts BLOB NOT NULL USING COMPRESSION uncompressed);
