-- The minutes of each day, from 0 to 1439, in which a project's jobs were seen, apart by the day that they are billed on.
-- It is filled once there are plain exports, whose ranges are inferred from it.
CREATE TABLE seen_days (
  billed_day DATE NOT NULL, project VARCHAR, location VARCHAR NOT NULL, day DATE NOT NULL, jobs BIGINT NOT NULL, minutes BIT NOT NULL
);
