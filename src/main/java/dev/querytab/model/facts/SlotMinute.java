package dev.querytab.model.facts;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The slot time that a project's jobs used in each second of one minute, without scripts' parents.
 *
 * @param reservation null for on-demand jobs
 * @param slotMs sixty values
 */
public record SlotMinute(
    String project,
    String location,
    @Nullable String reservation,
    Instant minute,
    List<Long> slotMs) {}
