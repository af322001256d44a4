package dev.querytab.ingest.importer;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the user says of a file's rows where the rows themselves do not.
 *
 * @param savedAt when storage rows that carry no time were exported
 */
public record ImportOptions(@Nullable String project, @Nullable String location, Instant savedAt) {}
