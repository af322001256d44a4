SET VARIABLE billed = {'first': CAST(:start AS TIMESTAMP), 'last': CAST(:end AS TIMESTAMP)}
