-- How many changes of the list prices came before a job ended.
CREATE OR REPLACE TEMP MACRO price_epoch(billed_at) AS
  if(len(getvariable('price_changes')) = 0, 0, len(list_filter(getvariable('price_changes'), lambda change: change <= epoch_us(billed_at))))::INTEGER;
