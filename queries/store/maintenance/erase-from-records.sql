-- Removes an address from everything but jobs. It uses the macros of jobs/erase/from-jobs.sql, which must run first.
UPDATE summed_hours SET users = list_transform(users, lambda address: without_person(address)) WHERE list_contains(users, getvariable('person').address);
UPDATE alerts
SET subject = without_person(subject), text = without_person(text), path = without_person(path), keys = list_transform(keys, lambda key: without_person(key))
WHERE names_person(concat_ws(' ', subject, text, path, array_to_string(keys, ' ')));
UPDATE outbox SET state = 'FAILED', error = 'Its recipient was removed.' WHERE state = 'WAITING' AND names_person(recipient);
UPDATE outbox SET recipient = without_person(recipient), payload = without_person(payload), error = without_person(error)
WHERE names_person(concat_ws(' ', recipient, payload, error));
UPDATE mutes SET subject = without_person(subject) WHERE names_person(subject);
UPDATE budgets SET name = without_person(name), fields = without_person(fields) WHERE names_person(name || ' ' || fields);
UPDATE findings SET reason = without_person(reason) WHERE names_person(reason);
UPDATE collection_status SET summary = without_person(summary), detail = without_person(detail), fix = without_person(fix);
