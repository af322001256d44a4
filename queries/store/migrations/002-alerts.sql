-- Budgets made on the page, as JSON with the fields of the config.
CREATE TABLE budgets (name VARCHAR NOT NULL, fields VARCHAR NOT NULL);

CREATE TABLE mutes (subject VARCHAR NOT NULL, from_at TIMESTAMP NOT NULL, until_at TIMESTAMP NOT NULL);

-- Every alert and report that has been raised. Its keys are what keeps it from being raised again.
CREATE TABLE alerts (
  id VARCHAR NOT NULL,
  raised_at TIMESTAMP NOT NULL,
  kind VARCHAR NOT NULL,
  subject VARCHAR NOT NULL,
  keys VARCHAR[] NOT NULL,
  text VARCHAR NOT NULL,
  path VARCHAR NOT NULL
);

-- One row for each place that an alert goes. A Slack row names its channel, never the webhook.
CREATE TABLE outbox (
  id VARCHAR NOT NULL,
  alert_id VARCHAR NOT NULL,
  medium VARCHAR NOT NULL,
  recipient VARCHAR NOT NULL,
  payload VARCHAR NOT NULL,
  state VARCHAR NOT NULL,
  queued_at TIMESTAMP NOT NULL,
  due_at TIMESTAMP NOT NULL,
  attempts INTEGER NOT NULL,
  error VARCHAR
);
