package dev.querytab.googlesql.text;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What may be kept of a failed job. Google's messages quote the query, and values from tables. */
public final class ErrorRedactor {
  /** The reasons that only a query whose names were all found can fail for. */
  private static final Set<String> REASONS_WHILE_RUNNING =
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

  /** Some sources give a message and no reason. */
  private static final Pattern OPENING_WHILE_RUNNING =
      Pattern.compile(
          "Bad %1$s value|Invalid %1$s(?: value)?\\b|%1$s overflow|division by zero".formatted(TYPE)
              + "|Failed to parse input string|Array index|Error while reading data"
              + "|Scalar subquery produced more than one element"
              + "|UPDATE/MERGE must match at most one source row"
              + "|Could not serialize access to table|Resources exceeded(?: during query execution)?"
              + "|Query exceeded (?:limit for bytes billed|resource limits)"
              + "|Job execution was cancelled|Operation timed out|Response too large");

  private static final Pattern OTHER_OPENING =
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

  /** Whether the job may have failed before BigQuery had found all the names in its text. */
  public static boolean textRefused(@Nullable String reason, @Nullable String message) {
    return (reason != null || message != null)
        && (reason == null || !REASONS_WHILE_RUNNING.contains(reason))
        && (message == null || !OPENING_WHILE_RUNNING.matcher(message).lookingAt());
  }

  /** Google's own opening words and the place in the text; null if the opening is not known. */
  public static @Nullable String maskedMessage(String message) {
    // A script puts this before the message of its statement.
    String own = message.replaceFirst("^Query error: ", "");
    Matcher opening = OPENING_WHILE_RUNNING.matcher(own);
    if (!opening.lookingAt() && !opening.usePattern(OTHER_OPENING).lookingAt()) {
      return null;
    }
    Matcher position = POSITION.matcher(own);
    return opening.group() + (position.find() ? position.group() : "");
  }
}
