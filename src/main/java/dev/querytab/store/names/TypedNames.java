package dev.querytab.store.names;

import dev.querytab.model.input.InputException;
import dev.querytab.store.ChangedHours;
import dev.querytab.store.Store;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The name and the owner that an admin gave a workload. Each is null where none was typed. */
public record TypedNames(@Nullable String name, @Nullable String owner) {
  public static final TypedNames NONE = new TypedNames(null, null);

  /** Takes a blank text for none. */
  public TypedNames {
    name = checked("name", name);
    owner = checked("owner", owner);
  }

  private static @Nullable String checked(String what, @Nullable String text) {
    String line = Description.oneLine(text);
    if (line != null && line.length() > Description.MAX_TEXT_LENGTH) {
      throw InputException.inField(
          what,
          "The %s has %s characters, and can have at most %s"
              .formatted(what, line.length(), Description.MAX_TEXT_LENGTH));
    }
    return line;
  }

  /**
   * Replaces what was typed before. It counts as a fact, since results that are kept hold names.
   */
  public void save(Store store, String workload, Instant now) {
    store.writeFacts(
        transaction -> {
          transaction.execute(
              "DELETE FROM workload_descriptions WHERE workload = ? AND authority = 'TYPED'",
              workload);
          if (!equals(NONE)) {
            transaction.execute(
                "INSERT INTO workload_descriptions VALUES (?, 'typed', 'TYPED', ?, ?, ?, NULL, NULL, [], '{}')",
                workload,
                now,
                name,
                owner);
          }
          return ChangedHours.NONE;
        });
  }
}
