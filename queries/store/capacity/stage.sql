CREATE OR REPLACE TEMP TABLE staged_periods AS FROM reservation_periods LIMIT 0;
CREATE OR REPLACE TEMP TABLE staged_changes AS FROM commitment_changes LIMIT 0;
CREATE OR REPLACE TEMP TABLE staged_minutes AS FROM slot_minutes LIMIT 0;
CREATE OR REPLACE TEMP TABLE staged_spans AS FROM capacity_spans LIMIT 0;
