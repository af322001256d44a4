SELECT finding_id, promise, noticed, CAST(earliest_on AS VARCHAR) AS earliest_on,
  CAST(fixed_on AS VARCHAR) AS fixed_on, CAST(undone_on AS VARCHAR) AS undone_on
FROM fixes ORDER BY fixed_on DESC, finding_id
