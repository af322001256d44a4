package dev.querytab.savings.tracking;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.google.common.hash.Hashing;
import dev.querytab.analysis.usage.Memo;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.config.Release;
import dev.querytab.config.Settings;
import dev.querytab.model.format.Json;
import dev.querytab.savings.evidence.ParsedQueries;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The last review for savings. It is derived, so a write that may change any row deletes it, and
 * one that cannot be read counts as none. Its large parts are read only when asked for.
 *
 * @param basis a hash of the release and the settings that it was made under
 * @param marks the {@link FindingLog#marks} that it took into account
 * @param madeAt by the clock
 * @param seen a {@link SeenData}, as JSON
 * @param withdrawn the ids of the findings that later jobs have disproved, as JSON
 */
record StoredReview(
    String id,
    String basis,
    String marks,
    Outcome outcome,
    Instant madeAt,
    String seen,
    String withdrawn) {
  private static final Memo<String> BASIS = new Memo<>(Memo.Lifetime.UNTIL_NEW_SETTINGS);
  private static final Memo<Optional<RuleRun>> RUNS =
      new Memo<>(Memo.Lifetime.UNTIL_NEW_SETTINGS, 2);

  /** How the latest attempt at a review ended. */
  enum Outcome {
    DONE,
    A_RULE_FAILED,
    /** What is stored is the last good run, or else an empty one. */
    FAILED
  }

  /** Whatever settings it was made under. */
  static Optional<StoredReview> any(Handle handle) {
    return handle
        .select("SELECT * EXCLUDE (run, parsed) REPLACE (CAST(id AS VARCHAR) AS id) FROM review")
        .mapTo(StoredReview.class)
        .findOne();
  }

  /** Only one that can be shown under the session's settings. */
  static Optional<StoredReview> of(ReadSession session) {
    return any(session.handle()).filter(review -> review.isUsable(session));
  }

  static String basis(Settings settings) {
    List<Object> parts =
        List.of(
            Release.VERSION,
            settings.zone(),
            settings.pricing().prices().amounts(),
            settings.pricing().terms(),
            settings.attribution().teams(),
            settings.attribution().toolRules());
    return Hashing.farmHashFingerprint64().hashUnencodedChars(parts.toString()).toString();
  }

  /** Returns the write that makes this run the stored review. */
  static Consumer<Handle> replacement(
      ReadSession session,
      Outcome outcome,
      RuleRun run,
      ParsedQueries.Stored parsed,
      @Nullable SeenData seen) {
    Object[] row = {
      basis(session.settings()),
      FindingLog.marks(session.handle(), session.now()),
      outcome.name(),
      session.now(),
      seen == null ? "null" : Json.compact(seen),
      Json.compact(run),
      Json.compact(parsed)
    };
    return transaction -> {
      transaction.execute("DELETE FROM review");
      transaction.execute("INSERT INTO review VALUES (uuid(), ?, ?, ?, ?, ?, '[]', ?, ?)", row);
    };
  }

  static void markFailed(Handle transaction) {
    transaction.execute("UPDATE review SET outcome = ?", Outcome.FAILED.name());
  }

  static void setWithdrawn(Handle transaction, Collection<String> ids) {
    transaction.execute("UPDATE review SET withdrawn = ?", Json.compact(ids));
  }

  boolean isUsable(ReadSession session) {
    return basis.equals(BASIS.get(session, () -> basis(session.settings())))
        && readRun(session).isPresent();
  }

  /** The review must be usable. */
  RuleRun run(ReadSession session) {
    return readRun(session).orElseThrow();
  }

  Optional<SeenData> seenData() {
    return read(seen, SeenData.class);
  }

  List<String> withdrawnIds() {
    return Json.readList(withdrawn);
  }

  ParsedQueries.Stored parsed(ReadSession session) {
    return read(column(session, "parsed"), ParsedQueries.Stored.class)
        .orElse(ParsedQueries.Stored.NONE);
  }

  private Optional<RuleRun> readRun(ReadSession session) {
    return RUNS.get(session, id, () -> read(column(session, "run"), RuleRun.class));
  }

  private static String column(ReadSession session, String name) {
    return session.handle().select("SELECT " + name + " FROM review").mapTo(String.class).one();
  }

  private static <T> Optional<T> read(String json, Class<T> type) {
    try {
      return Optional.ofNullable(
          Json.reader()
              // A record's methods such as isClear() are written too.
              .without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
              .with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
              .forType(type)
              .readValue(json));
    } catch (JsonProcessingException ofAnotherBuild) {
      return Optional.empty();
    }
  }
}
