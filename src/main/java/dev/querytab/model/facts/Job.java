package dev.querytab.model.facts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One BigQuery job as its source reported it. Null means that the source did not say.
 *
 * @param jobType QUERY, LOAD, EXTRACT, COPY, or {@link #BACKGROUND}
 * @param tablesRead each as project.dataset.table
 */
public record Job(
    @Nullable String project,
    @Nullable String location,
    String id,
    @Nullable String parentId,
    boolean done,
    @Nullable Instant createdAt,
    @Nullable Instant startedAt,
    @Nullable Instant endedAt,
    @Nullable String user,
    @Nullable String jobType,
    @Nullable String statementType,
    @Nullable Boolean cacheHit,
    @Nullable Long bytesBilled,
    @Nullable Long bytesProcessed,
    @Nullable Long slotMs,
    @Nullable String reservation,
    @Nullable String edition,
    @Nullable String errorReason,
    @Nullable String errorMessage,
    @Nullable Map<String, String> labels,
    @Nullable List<String> tablesRead,
    @Nullable String destination,
    @Nullable String query,
    Details details) {
  /**
   * The columns that a job can be priced and attributed without. A new column belongs here, where
   * code that makes up jobs need not know of it.
   *
   * @param googleHash query_info.query_hashes.normalized_literals
   */
  public record Details(@Nullable String googleHash) {
    public static final Details NONE = new Details(null);
  }

  /** The type of a job whose job_type is NULL in the JOBS view, as opposed to not exported. */
  public static final String BACKGROUND = "BACKGROUND";

  /** The label on the jobs that Querytab itself runs. */
  public static final String OWN_LABEL = "querytab";

  public @Nullable String googleHash() {
    return details.googleHash();
  }

  /** The end time, or else the latest time that is known. It decides the day that is billed. */
  public Instant billedAt() {
    return requireNonNull(endedAt != null ? endedAt : startedAt != null ? startedAt : createdAt);
  }

  /** Stores hold these hashes, so the function must never change. */
  public static long idHash(String id) {
    return Hashing.farmHashFingerprint64().hashBytes(id.getBytes(UTF_8)).asLong();
  }
}
