package dev.querytab.savings.rules;

import dev.querytab.savings.evidence.TableUse;
import java.util.Collection;
import java.util.Set;

/**
 * What a finding takes for granted about the use of some tables, and one new job can disprove. The
 * finding is then withdrawn at once, without waiting for the next review.
 *
 * @param queries the fingerprints that may read the tables
 * @param days how far back those may read
 */
public record Premise(Kind kind, Set<String> tables, Set<String> queries, int days) {
  /** Each is explained at the method that makes it. */
  public enum Kind {
    UNTOUCHED,
    UNWRITTEN,
    READ_ONLY_TO_WRITE_EACH_OTHER,
    READ_ONLY_RECENTLY,
    REPEATED_ONLY_BY,
    RENAMABLE
  }

  /** Nothing reads or writes them. */
  static Premise untouched(Collection<String> tables) {
    return new Premise(Kind.UNTOUCHED, Set.copyOf(tables), Set.of(), 0);
  }

  static Premise unwritten(String table) {
    return new Premise(Kind.UNWRITTEN, Set.of(table), Set.of(), 0);
  }

  static Premise readOnlyToWriteEachOther(Collection<String> tables) {
    return new Premise(Kind.READ_ONLY_TO_WRITE_EACH_OTHER, Set.copyOf(tables), Set.of(), 0);
  }

  /** Only these queries read it, and each looks back less than so many days. */
  static Premise readOnlyRecently(String table, Collection<String> queries, int days) {
    return new Premise(Kind.READ_ONLY_RECENTLY, Set.of(table), Set.copyOf(queries), days);
  }

  /** No query but these comes back to read it again. */
  static Premise repeatedOnlyBy(String table, Collection<String> queries) {
    return new Premise(Kind.REPEATED_ONLY_BY, Set.of(table), Set.copyOf(queries), 0);
  }

  /** Nothing streams into it, and no materialized view is refreshed from it. */
  static Premise renamable(String table) {
    return new Premise(Kind.RENAMABLE, Set.of(table), Set.of(), 0);
  }

  /** Whether a job that may have read any table leaves it in doubt. */
  public boolean needsEveryRead() {
    return kind != Kind.UNWRITTEN && kind != Kind.REPEATED_ONLY_BY && kind != Kind.RENAMABLE;
  }

  /** The use is of one of its tables. */
  public boolean isDisprovedBy(TableUse use) {
    boolean known = use.fingerprint() != null && queries.contains(use.fingerprint());
    return switch (kind) {
      case UNTOUCHED -> true;
      case RENAMABLE -> use.blocksRename();
      case UNWRITTEN -> use.writes();
      case READ_ONLY_TO_WRITE_EACH_OTHER ->
          !use.writes() && (use.destination() == null || !tables.contains(use.destination()));
      case READ_ONLY_RECENTLY ->
          !use.writes() && (!known || use.lookbackDays() == null || use.lookbackDays() >= days);
      case REPEATED_ONLY_BY -> !use.writes() && !known && use.newRepeat();
    };
  }
}
