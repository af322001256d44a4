package dev.querytab.ingest.collect;

import com.google.api.core.NanoClock;
import com.google.api.gax.retrying.BasicResultRetryAlgorithm;
import com.google.api.gax.retrying.RetrySettings;
import com.google.cloud.RetryHelper;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * Runs a whole read again after a transient fault. The client library repeats single requests, but
 * not after a 429, and it cannot start a failed job anew.
 */
record Retries(Duration firstDelay) {
  static final Retries STANDARD = new Retries(Duration.ofSeconds(2));

  private static final int ATTEMPTS = 3;

  RetrySettings settings() {
    return RetrySettings.newBuilder()
        .setMaxAttempts(ATTEMPTS)
        .setInitialRetryDelayDuration(firstDelay)
        .setRetryDelayMultiplier(3)
        .setMaxRetryDelayDuration(firstDelay.multipliedBy(10))
        .build();
  }

  <T> T run(Callable<T> read) {
    BasicResultRetryAlgorithm<T> whileTransient =
        new BasicResultRetryAlgorithm<>() {
          @Override
          public boolean shouldRetry(@Nullable Throwable failure, @Nullable T result) {
            return failure != null && GoogleError.of(failure).isTransient();
          }
        };
    return RetryHelper.runWithRetries(
        read, settings(), whileTransient, NanoClock.getDefaultClock());
  }
}
