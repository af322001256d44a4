-- Rows that this transaction made have no rowid to page by, so they are numbered.
CREATE TEMP TABLE old_failures AS
SELECT row_number() OVER () AS rowid, *
FROM (SELECT DISTINCT error_reason, error_message FROM jobs WHERE error_reason IS NOT NULL OR error_message IS NOT NULL);

-- Columns are in the order in which TextUpgrade appends them.
CREATE TEMP TABLE new_failures (failure_row BIGINT, message VARCHAR, refused BOOLEAN);
CREATE TEMP TABLE new_texts (text_id BIGINT, text VARCHAR);
CREATE TEMP TABLE reread (
  old_id BIGINT, text_id BIGINT, form BIGINT, changed BOOLEAN, lost_sql BOOLEAN, lost_ordinals BOOLEAN, mistyped BOOLEAN,
  name VARCHAR, cache_blocker VARCHAR, cache_culprit VARCHAR, names_masked BOOLEAN, tool VARCHAR, origin VARCHAR
);
