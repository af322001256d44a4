package dev.querytab.ingest.collect;

import com.google.cloud.bigquery.BigQueryError;
import com.google.cloud.bigquery.BigQueryException;
import com.google.cloud.bigquery.JobException;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import dev.querytab.model.input.InputException;
import dev.querytab.store.StoreException;
import dev.querytab.store.StoreFailures;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The status, reason and message of a failure, taken from the client library's exceptions.
 *
 * @param status the HTTP status, or 0 if there was none
 * @param network whether the connection itself failed
 */
record GoogleError(int status, String reason, String message, boolean network) {
  private static final Set<String> TRANSIENT_REASONS =
      Set.of(
          "backendError",
          "internalError",
          "rateLimitExceeded",
          "tableUnavailable",
          "jobBackendError",
          "jobInternalError",
          "jobRateLimitExceeded");

  private static final String DISK_FULL = "diskFull";
  private static final String ALLOWANCE_USED_UP = "allowanceUsedUp";

  private static final Pattern UNKNOWN_NAME =
      Pattern.compile(
          "(?:Unrecognized name: |Name (?=\\w+ not found inside)|Field name (?=\\w+ does not exist))(\\w+)");

  static GoogleError of(Throwable thrown) {
    Optional<String> disk = StoreFailures.explain(thrown);
    if (disk.isPresent()) {
      return new GoogleError(0, DISK_FULL, disk.get(), false);
    }
    List<Throwable> chain = Throwables.getCausalChain(thrown);
    boolean network = chain.stream().anyMatch(IOException.class::isInstance);
    for (Throwable cause : chain) {
      if (cause instanceof ReservationMeter.UsedUp) {
        return new GoogleError(0, ALLOWANCE_USED_UP, "", false);
      }
      if (cause instanceof BigQueryException refused) {
        BigQueryError error = refused.getError();
        String reason =
            error != null && error.getReason() != null
                ? error.getReason()
                : Strings.nullToEmpty(refused.getReason());
        return new GoogleError(
            refused.getCode(),
            reason,
            String.valueOf(refused.getMessage()),
            network && refused.getCode() == 0);
      }
      if (cause instanceof JobException failed && !failed.getErrors().isEmpty()) {
        BigQueryError error = failed.getErrors().get(0);
        return new GoogleError(
            0, Strings.nullToEmpty(error.getReason()), String.valueOf(error.getMessage()), false);
      }
    }
    Throwable root =
        chain.stream()
            .filter(cause -> cause instanceof InputException || cause instanceof StoreException)
            .findFirst()
            .orElse(Throwables.getRootCause(thrown));
    return new GoogleError(0, "", String.valueOf(root.getMessage()), network);
  }

  /** Google asks clients to go by the reason, since a rate limit can come as a 400 or a 403. */
  boolean isTransient() {
    return !badCredentials()
        && (TRANSIENT_REASONS.contains(reason) || status == 429 || status >= 500 || network);
  }

  /** Whether the next query would fail too, and might be billed all the same. */
  boolean stopsOtherQueries() {
    return isTransient() || reason.equals(DISK_FULL) || allowanceUsedUp();
  }

  boolean allowanceUsedUp() {
    return reason.equals(ALLOWANCE_USED_UP);
  }

  /** False for a query that was refused before it used any slots. */
  boolean mayHaveRun() {
    return isTransient() || tooLarge() || timedOut();
  }

  /** The column or field that BigQuery did not recognize, if that is the error. */
  Optional<String> unknownName() {
    return UNKNOWN_NAME.matcher(message).results().map(found -> found.group(1)).findFirst();
  }

  boolean tooLarge() {
    return reason.equals("responseTooLarge") || reason.equals("resourcesExceeded");
  }

  boolean timedOut() {
    return says("Job timed out");
  }

  boolean overCap() {
    return reason.equals("bytesBilledLimitExceeded") || says("limit for bytes billed");
  }

  boolean badCredentials() {
    return status == 401 || says("invalid_grant") || says("invalid_client") || says("invalid_rapt");
  }

  boolean says(String text) {
    return message.contains(text);
  }
}
