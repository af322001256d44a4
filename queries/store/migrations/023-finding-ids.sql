-- The ids that findings had before they went by their workloads. Workloads are derived, so a review fills this: see MovedFindings.
CREATE TABLE former_finding_ids (former VARCHAR NOT NULL, id VARCHAR NOT NULL);

-- The day on which the finding opened again although this fix still saves, as when the fault is left in another query.
ALTER TABLE fixes ADD COLUMN reopened_on DATE;

DELETE FROM review;
