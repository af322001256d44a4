package dev.querytab.store;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Recognises a full disk, a lack of memory and DuckDB's fatal errors in an exception's causes. */
public final class StoreFailures {
  public static final String NO_MEMORY =
      "The store ran out of memory. Nothing was half-stored. Give Querytab more, as with QUERYTAB_MEMORY=4g, and raise any container's limit to match.";

  private static final Pattern OUT_OF_MEMORY =
      Pattern.compile(
          "(?m)^([\\w.]+: )?(Out of Memory Error|\\w+ Error: Failed to commit: (could not allocate|failed to (pin|allocate)))");

  private static final Pattern NO_ROOM =
      Pattern.compile("(?:\"([^\"]+)\"[^\"]*)?(No space left on device|Disk quota exceeded)");

  private static final Pattern FATAL = Pattern.compile("(?m)^(Error: )?FATAL Error");

  private StoreFailures() {}

  /** The message for a full disk or a lack of memory. Empty if the failure is of another kind. */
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
                    + ". Nothing was half-stored. Make room, and try again.")
        .or(() -> isOutOfMemory(failure) ? Optional.of(NO_MEMORY) : Optional.empty());
  }

  /** Only the query fails, and the store stays usable. */
  public static boolean isOutOfMemory(Throwable failure) {
    return messages(failure).anyMatch(OUT_OF_MEMORY.asPredicate());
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
