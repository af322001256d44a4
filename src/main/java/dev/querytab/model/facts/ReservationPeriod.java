package dev.querytab.model.facts;

import java.time.Instant;

/**
 * Consecutive minutes of one reservation, within one hour of the UTC clock and at one baseline.
 *
 * @param reservation as jobs name it, such as admin-project:US.etl
 * @param autoscaleSlotSeconds billed above the baseline in these minutes
 * @param maxSlots the baseline and all that autoscaling may add to it
 */
public record ReservationPeriod(
    String reservation,
    String adminProject,
    String location,
    Edition edition,
    Instant from,
    int minutes,
    long baselineSlots,
    long autoscaleSlotSeconds,
    long maxSlots) {}
