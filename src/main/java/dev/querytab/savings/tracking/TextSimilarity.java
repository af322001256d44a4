package dev.querytab.savings.tracking;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.savings.evidence.ParsedQuery;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Scores how alike the texts of two queries are, by the words that they share. */
final class TextSimilarity {
  private static final Splitter WORDS = Splitter.on(Pattern.compile("\\W+")).omitEmptyStrings();

  private final ReadSession session;
  private final Map<String, Set<Integer>> words = new HashMap<>();

  TextSimilarity(ReadSession session) {
    this.session = session;
  }

  /** Must be called for the work that will be compared. */
  void load(Collection<WorkHistory> histories) {
    List<String> wanted =
        histories.stream()
            .map(WorkHistory::fingerprint)
            .filter(Objects::nonNull)
            .filter(key -> words.putIfAbsent(key, Set.of()) == null)
            .toList();
    ParsedQuery.forEachSql(session, wanted, (key, sql) -> words.put(key, wordHashes(sql)));
  }

  private static Set<Integer> wordHashes(String sql) {
    Stream<String> words = WORDS.splitToStream(sql.toLowerCase(Locale.ROOT));
    return words.map(String::hashCode).collect(Collectors.toUnmodifiableSet());
  }

  /**
   * From 0 (also for a missing text) to 1. An added word lowers the score less than a removed one,
   * since naming the columns of a SELECT * adds many.
   */
  double score(WorkHistory earlier, WorkHistory later) {
    Set<Integer> old = words.getOrDefault(earlier.key(), Set.of());
    Set<Integer> fresh = words.getOrDefault(later.key(), Set.of());
    double shared = Sets.intersection(old, fresh).size();
    return shared == 0
        ? 0
        : (shared / old.size() + shared / (old.size() + fresh.size() - shared)) / 2;
  }
}
