DELETE FROM derived.slot_use WHERE hour * 4 >= <first> AND hour * 4 < <until>;

CREATE OR REPLACE TEMP TABLE rates (billing_class INTEGER, epoch INTEGER, per_byte DOUBLE, per_slot_ms DOUBLE);
CREATE OR REPLACE TEMP TABLE idle_hours (quarter INTEGER, location VARCHAR, share INTEGER, charge BIGINT);
