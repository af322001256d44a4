-- Stores the staged findings. An estimate shrinks in the days after a fix, so promise keeps the
-- snapshot with the largest saving of the last 14 days, and last_promise the newest.
UPDATE findings
SET last_found_at = make_timestamp(at_us), last_promise = found.promise,
  promise = if(
    (found.promise ->> 'listUsd')::DOUBLE < (findings.promise ->> 'listUsd')::DOUBLE AND promised_at > make_timestamp(at_us) - INTERVAL 14 DAY,
    findings.promise, found.promise),
  promised_at = if(
    (found.promise ->> 'listUsd')::DOUBLE < (findings.promise ->> 'listUsd')::DOUBLE AND promised_at > make_timestamp(at_us) - INTERVAL 14 DAY,
    promised_at, make_timestamp(at_us))
FROM found WHERE found.id = findings.id;

INSERT INTO findings (id, promise, promised_at, first_found_at, last_found_at)
SELECT DISTINCT ON (id) id, promise, make_timestamp(at_us), make_timestamp(at_us), make_timestamp(at_us)
FROM found ANTI JOIN findings USING (id);
