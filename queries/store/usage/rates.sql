CREATE TEMP TABLE rates (billing_class INTEGER, per_byte HUGEINT, per_slot_ms HUGEINT, estimated BOOLEAN, unpriced BOOLEAN);
