-- A hash of what users have set aside or marked done.
SELECT md5(concat(
  (SELECT string_agg(id, ' ' ORDER BY id) FROM findings WHERE mark = 'DISMISSED' OR snoozed_until > :now), '/',
  (SELECT string_agg(concat_ws(' ', finding_id, fixed_on), ' ' ORDER BY finding_id, fixed_on) FROM fixes WHERE NOT noticed)
))
