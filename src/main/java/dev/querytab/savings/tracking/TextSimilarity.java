package dev.querytab.savings.tracking;

import com.google.common.base.Splitter;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.store.texts.QueryTexts;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Scores how alike the texts of two queries are, by the words that they share. */
final class TextSimilarity {
  private static final Splitter WORDS = Splitter.on(Pattern.compile("\\W+")).omitEmptyStrings();
  private static final int[] NO_WORDS = {};

  private final ReadSession session;
  private final Map<String, int[]> words = new HashMap<>();

  TextSimilarity(ReadSession session) {
    this.session = session;
  }

  /** Must be called for the work that will be compared. */
  void load(Collection<WorkHistory> histories) {
    List<String> wanted =
        histories.stream()
            .map(WorkHistory::fingerprint)
            .filter(Objects::nonNull)
            .filter(key -> words.putIfAbsent(key, NO_WORDS) == null)
            .toList();
    new QueryTexts(session.handle())
        .forEachSample(wanted, (key, sql) -> words.put(key, wordHashes(sql)));
  }

  /** Distinct, and in order. */
  private static int[] wordHashes(String sql) {
    Stream<String> words = WORDS.splitToStream(sql.toLowerCase(Locale.ROOT));
    return words.mapToInt(String::hashCode).sorted().distinct().toArray();
  }

  /**
   * From 0 (also for a missing text) to 1. An added word lowers the score less than a removed one,
   * since naming the columns of a SELECT * adds many.
   */
  double score(WorkHistory earlier, WorkHistory later) {
    int[] old = words.getOrDefault(earlier.key(), NO_WORDS);
    int[] fresh = words.getOrDefault(later.key(), NO_WORDS);
    double shared =
        Arrays.stream(old).filter(word -> Arrays.binarySearch(fresh, word) >= 0).count();
    return shared == 0
        ? 0
        : (shared / old.length + shared / (old.length + fresh.length - shared)) / 2;
  }
}
