package dev.querytab.googlesql.text;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Redacts the error message of a failed job, which can quote the query and values from tables. */
public final class ErrorRedactor {
  /** Error reasons that arise only after BigQuery has resolved every name in the query. */
  private static final Set<String> RUNTIME_REASONS =
      Set.of(
          "stopped",
          "timeout",
          "resourcesExceeded",
          "responseTooLarge",
          "billingTierLimitExceeded",
          "bytesBilledLimitExceeded");

  private static final String TYPE =
      "(?i:int64|double|float64|bool|(?:big)?numeric|date|datetime|time|timestamp)";

  private static final String TABLE = "(?: [a-z][a-z0-9-]*:\\w+\\.\\w+(?=:|$| was not found))?";

  /** How the messages of such errors start. Some sources give a message and no reason. */
  private static final Pattern RUNTIME_PREFIX =
      Pattern.compile(
          "Bad %1$s value|Invalid %1$s(?: value)?\\b|%1$s overflow|division by zero".formatted(TYPE)
              + "|Failed to parse input string|Array index|Error while reading data"
              + "|Scalar subquery produced more than one element"
              + "|UPDATE/MERGE must match at most one source row"
              + "|Could not serialize access to table|Resources exceeded(?: during query execution)?"
              + "|Query exceeded (?:limit for bytes billed|resource limits)"
              + "|Job execution was cancelled|Operation timed out|Response too large");

  private static final Pattern OTHER_PREFIX =
      Pattern.compile(
          "(?:Not found|Access Denied|Already Exists)(?:: Table%s|: (?:Dataset|Project)\\b)?"
                  .formatted(TABLE)
              + "|Syntax error(?:: (?:Unclosed (?:string literal|identifier literal|comment)"
              + "|Illegal input character|Unexpected (?:identifier|keyword|end of (?:script|statement))))?"
              + "|Unrecognized name|Function not found|No matching signature|Could not cast literal"
              + "|SELECT list expression references|Cannot query over table|Custom quota exceeded"
              + "|Quota exceeded|Exceeded rate limits|An internal error occurred");

  private static final Pattern POSITION = Pattern.compile(" at \\[\\d{1,6}:\\d{1,6}]$");

  private ErrorRedactor() {}

  /**
   * Whether BigQuery may have rejected the text before resolving its names. If so, any name in it
   * may be a value that lacks its quotes.
   */
  public static boolean textRefused(@Nullable String reason, @Nullable String message) {
    return (reason != null || message != null)
        && (reason == null || !RUNTIME_REASONS.contains(reason))
        && (message == null || !RUNTIME_PREFIX.matcher(message).lookingAt());
  }

  /** Keeps Google's fixed first words and the position in the query; null if they are unknown. */
  public static @Nullable String maskedMessage(String message) {
    // A script puts this before the message of its statement.
    String unwrapped = message.replaceFirst("^Query error: ", "");
    Matcher prefix = RUNTIME_PREFIX.matcher(unwrapped);
    if (!prefix.lookingAt() && !prefix.usePattern(OTHER_PREFIX).lookingAt()) {
      return null;
    }
    Matcher position = POSITION.matcher(unwrapped);
    return prefix.group() + (position.find() ? position.group() : "");
  }
}
