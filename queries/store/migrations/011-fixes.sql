-- The hash of a job's code with its timestamps cut to the hour. NULL if it spells out none.
ALTER TABLE jobs ADD COLUMN hour_hash BIGINT;

-- What the finding promised when it was last found. The column promise has the largest of late.
ALTER TABLE findings ADD COLUMN last_promise VARCHAR;

-- The first day on which the change may have been made, which can be before anyone said so.
ALTER TABLE fixes ADD COLUMN earliest_on DATE;
UPDATE fixes SET earliest_on = fixed_on;

-- These two rules have meters of their own, so that other changes to the dataset are not counted.
CREATE TEMP MACRO with_own_meter(promise) AS
  CASE promise ->> 'rule'
    WHEN 'storage-billing-model' THEN CAST(json_merge_patch(promise, '{"meter": {"kind": "STORAGE_MODEL"}}') AS VARCHAR)
    WHEN 'long-time-travel' THEN CAST(json_merge_patch(promise, '{"meter": {"kind": "TIME_TRAVEL"}}') AS VARCHAR)
    ELSE promise
  END;
UPDATE findings SET promise = with_own_meter(promise);
UPDATE fixes SET promise = with_own_meter(promise);
DROP MACRO with_own_meter;
