SET VARIABLE person = {'address': CAST(:address AS VARCHAR), 'pattern': CAST(:pattern AS VARCHAR), 'alias': CAST(:alias AS VARCHAR), 'label': CAST(:label AS VARCHAR)}
