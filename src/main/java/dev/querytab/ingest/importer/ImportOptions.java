package dev.querytab.ingest.importer;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The user's project and location, for rows that do not name their own.
 *
 * @param savedAt when the file was saved, which dates rows that have no exported_at
 */
public record ImportOptions(@Nullable String project, @Nullable String location, Instant savedAt) {}
