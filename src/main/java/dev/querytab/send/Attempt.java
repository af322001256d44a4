package dev.querytab.send;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What came of trying to deliver a message.
 *
 * @param error null if it was accepted
 * @param retryAfter the least time to wait; null if trying again would be of no use
 */
record Attempt(@Nullable String error, @Nullable Duration retryAfter) {
  static final Attempt ACCEPTED = new Attempt(null, null);

  static Attempt refused(String error) {
    return new Attempt(error, null);
  }

  static Attempt failed(String error) {
    return new Attempt(error, Duration.ZERO);
  }
}
