package dev.querytab.rules;

import dev.querytab.evidence.Work;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.Identifiers;
import java.util.Collection;

/** Sentences and statements that several rules share. */
final class Phrases {
  static final String WRITES_SEEN = "Its tables change only through the jobs that we collect.";
  static final String SUMMED = "its runs, or the writes before them, are held as sums";

  static final String STORED_TOO_EARLY =
      "its jobs were stored before Querytab noted which have parameters";
  static final String NO_LAYOUT = "there is no COLUMNS data on how it is partitioned";
  static final String NO_OPTIONS = "there is no TABLE_OPTIONS data for it";
  static final String NO_DATASET_OPTIONS = "there is no SCHEMATA_OPTIONS data for it";
  static final String NO_COST = "its billing model or price is unknown";
  static final String NOT_COLLECTED =
      "the jobs of its project and location are not collected up to its last snapshot";
  static final String METADATA_EDIT =
      "Google's docs disagree on whether changing a table's options ends its long-term price.";
  static final int UNDO_DAYS = 30;
  static final int LISTED = 10;

  private Phrases() {}

  /** Keeps a snapshot to restore from, which expires by itself. */
  static String dropRecoverably(String table) {
    return snapshot(table, "_before_drop") + "\nDROP TABLE " + Identifiers.quote(table) + ";";
  }

  static String snapshot(String table, String suffix) {
    return "CREATE SNAPSHOT TABLE "
        + Identifiers.quote(table + suffix)
        + " CLONE "
        + Identifiers.quote(table)
        + "\nOPTIONS (expiration_timestamp = TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL "
        + UNDO_DAYS
        + " DAY));";
  }

  /** The dataset and table, which is how people know it. */
  static String brief(String table) {
    int dataset = table.lastIndexOf('.', table.lastIndexOf('.') - 1);
    return table.substring(dataset + 1);
  }

  static String names(Collection<Work> works) {
    return Formats.some(works.stream().map(Work::name).distinct().toList());
  }
}
