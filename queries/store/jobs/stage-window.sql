-- For a batch that holds all the jobs created in a window; otherwise both ends are NULL.
SET VARIABLE complete = {'first': make_timestamp(CAST(:fromUs AS BIGINT)), 'last': make_timestamp(CAST(:untilUs AS BIGINT))}
