-- Changes whenever a user changes the log, or a snooze ends. The rest changes only with a review.
SELECT concat_ws(' ',
  (SELECT sum(hash(id, mark, marked_at, snoozed_until > :now, snoozed_until, reason, first_found_at, reopened_at)) FROM findings), '/',
  (SELECT sum(hash(finding_id, fixed_on, undone_on)) FROM fixes)
)
