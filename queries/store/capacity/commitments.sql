-- Of two changes at one time, the end of a commitment is the later.
SELECT *, epoch_us(changed_at) AS changed_us FROM commitment_changes ORDER BY changed_at, slots DESC
