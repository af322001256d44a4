SET VARIABLE batch = {
  'project': CAST(:project AS VARCHAR),
  'location': CAST(:location AS VARCHAR),
  'location_assumed': CAST(:locationAssumed AS BOOLEAN),
  'labels_known': CAST(:labelsKnown AS BOOLEAN),
  'parents_known': CAST(:parentsKnown AS BOOLEAN)
}
