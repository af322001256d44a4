SET VARIABLE roll = {
  'first': CAST(:start AS TIMESTAMP), 'last': CAST(:end AS TIMESTAMP), 'zone': CAST(:zone AS VARCHAR), 'labels': string_split(:labels, chr(10))
}
