-- For a batch that holds all the jobs created in a window; otherwise both ends are NULL.
SET VARIABLE complete = {'first': CAST(? AS TIMESTAMP), 'last': CAST(? AS TIMESTAMP)}
