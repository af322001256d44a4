package dev.querytab.store;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Recognises a full disk, and DuckDB's fatal errors, among the causes of an exception. */
public final class StoreFailures {
  private static final Pattern NO_ROOM =
      Pattern.compile("(?:\"([^\"]+)\"[^\"]*)?(No space left on device|Disk quota exceeded)");

  private static final Pattern FATAL = Pattern.compile("(?m)^(Error: )?FATAL Error");

  private StoreFailures() {}

  /** The message for a full disk. Empty if the failure is of another kind. */
  public static Optional<String> explain(Throwable failure) {
    return messages(failure)
        .map(NO_ROOM::matcher)
        .filter(Matcher::find)
        .findFirst()
        .map(
            found ->
                "The disk is full"
                    + (found.group(1) == null
                        ? ""
                        : ", so " + found.group(1) + " cannot be written")
                    + ". Nothing was half-stored. Make room, and try again.");
  }

  /** After a fatal error DuckDB refuses every query until the store is opened again. */
  public static boolean isFatal(Throwable failure) {
    return messages(failure).anyMatch(FATAL.asPredicate());
  }

  private static Stream<String> messages(Throwable failure) {
    return Lists.reverse(Throwables.getCausalChain(failure)).stream()
        .map(cause -> String.valueOf(cause.getMessage()));
  }
}
