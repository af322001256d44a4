package dev.querytab.model.facts;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One row of TABLE_STORAGE. Null means that the source did not say. */
public record TableStorage(
    @Nullable String project,
    @Nullable String location,
    String dataset,
    String table,
    @Nullable String tableType,
    @Nullable Instant createdAt,
    boolean deleted,
    @Nullable Long rows,
    StoredBytes bytes) {}
