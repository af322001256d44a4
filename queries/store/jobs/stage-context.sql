SET VARIABLE batch = {
  'project': CAST(:project AS VARCHAR),
  'location': CAST(:location AS VARCHAR),
  'location_known': :locationSource = 'KNOWN',
  'location_assumed': :locationSource = 'ASSUMED',
  'labels_known': CAST(:labelsKnown AS BOOLEAN),
  'parents_known': CAST(:parentsKnown AS BOOLEAN),
  'reservations_known': CAST(:reservationsKnown AS BOOLEAN)
}
