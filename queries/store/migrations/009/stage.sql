-- The rows are numbered, to page by.
CREATE TEMP TABLE old_failures AS
SELECT row_number() OVER () AS rowid, *
FROM (SELECT DISTINCT error_reason, error_message FROM jobs WHERE error_reason IS NOT NULL OR error_message IS NOT NULL);

-- Columns are in the order in which QueryTextMigration appends them.
CREATE TEMP TABLE new_failures (failure_row BIGINT, message VARCHAR, refused BOOLEAN);
CREATE TEMP TABLE round_texts (text_id BIGINT, text VARCHAR);
CREATE TEMP TABLE round_reread (
  old_id BIGINT, text_id BIGINT, form BIGINT, changed BOOLEAN, lost_sql BOOLEAN, lost_ordinals BOOLEAN, mistyped BOOLEAN,
  name VARCHAR, cache_blocker VARCHAR, cache_culprit VARCHAR, names_masked BOOLEAN, tool VARCHAR, origin VARCHAR
);
