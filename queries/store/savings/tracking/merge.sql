-- A finding fades over the days after its fix, so a fix that is noticed gets the largest promise of late.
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
