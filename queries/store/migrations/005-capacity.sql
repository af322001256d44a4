CREATE TABLE reservation_periods (
  reservation VARCHAR NOT NULL,
  admin_project VARCHAR NOT NULL,
  location VARCHAR NOT NULL,
  edition VARCHAR NOT NULL,
  from_at TIMESTAMP NOT NULL,
  minutes INTEGER NOT NULL,
  baseline_slots BIGINT NOT NULL,
  autoscale_slot_seconds BIGINT NOT NULL,
  max_slots BIGINT NOT NULL
);

CREATE TABLE commitment_changes (
  admin_project VARCHAR NOT NULL,
  location VARCHAR NOT NULL,
  commitment_id VARCHAR NOT NULL,
  changed_at TIMESTAMP NOT NULL,
  edition VARCHAR NOT NULL,
  plan VARCHAR NOT NULL,
  slots BIGINT NOT NULL
);

-- From JOBS_TIMELINE: the slot time used in each second of a minute.
CREATE TABLE slot_minutes (project VARCHAR NOT NULL, location VARCHAR NOT NULL, reservation VARCHAR, minute_at TIMESTAMP NOT NULL, slot_ms BIGINT[] NOT NULL);

CREATE TABLE capacity_spans (kind VARCHAR NOT NULL, project VARCHAR NOT NULL, location VARCHAR NOT NULL, from_at TIMESTAMP NOT NULL, until_at TIMESTAMP NOT NULL);

-- A row for each change of price. The amount is text, so that it keeps its decimal places.
CREATE TABLE catalog_prices (location VARCHAR NOT NULL, sku VARCHAR NOT NULL, usd VARCHAR NOT NULL, effective_at TIMESTAMP NOT NULL, sku_id VARCHAR NOT NULL);
