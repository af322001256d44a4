SET VARIABLE demand = {
  'first': CAST(:start AS TIMESTAMP), 'last': CAST(:end AS TIMESTAMP), 'location': CAST(:location AS VARCHAR),
  'projects': string_split(:projects, chr(10)), 'reservation': CAST(:reservation AS VARCHAR)
}
