package dev.querytab.savings.rules;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.model.format.Formats;
import dev.querytab.model.format.Identifiers;
import java.util.Collection;
import java.util.function.Predicate;

/** Sentences and statements that several rules share. */
final class SharedPhrases {
  static final String WRITES_SEEN = "Its tables change only through the jobs that we collect.";
  static final String SUMMED = "its runs, or the writes before them, are held as sums";

  static final String STORED_TOO_EARLY =
      "its jobs were stored before Querytab noted which have parameters";
  static final String TOO_MUCH_SQL = "a review reads the SQL of only the costliest queries";
  static final String UNEXAMINED_READERS = "it has more readers than a review examines";
  static final String NO_LAYOUT = "there is no COLUMNS data on how it is partitioned";
  static final String NO_LAYOUTS = "there is no COLUMNS data on how tables are partitioned";
  static final String NO_OPTIONS = "there is no TABLE_OPTIONS data for it";
  static final String NO_COST = "its billing model or price is unknown";
  static final String NOT_COLLECTED =
      "the jobs of its project and location are not collected up to its last snapshot";
  static final String METADATA_EDIT =
      "Google's docs disagree on whether changing a table's options ends its long-term price.";
  static final int UNDO_DAYS = 30;
  static final int MAX_LISTED = 10;
  static final String SNAPSHOT_FIRST =
      "Take a snapshot that expires in " + UNDO_DAYS + " days, check it, then ";

  private SharedPhrases() {}

  /** A table's name without its project. */
  static String shortName(String table) {
    int dataset = table.lastIndexOf('.', table.lastIndexOf('.') - 1);
    return table.substring(dataset + 1);
  }

  static String shortNames(Collection<String> tables) {
    return Formats.some(tables.stream().map(SharedPhrases::shortName).toList());
  }

  /** The statement that sets one option of a TABLE, SCHEMA or MATERIALIZED VIEW. */
  static String setOption(String kind, String name, String assignment) {
    return "ALTER " + kind + " " + Identifiers.quote(name) + " SET OPTIONS (" + assignment + ");";
  }

  static String names(Collection<RecurringWork> work) {
    return Formats.some(work.stream().map(RecurringWork::name).distinct().toList());
  }

  /** Why work that does not recur has no figure for a month. */
  static String tooRare(RuleContext context, RecurringWork work, Predicate<JobGroup> which) {
    return "It cost %s on %s, too few to estimate a month."
        .formatted(
            context.rounded(work.cost(which)), Formats.count(work.runRate().activeDays(), "day"));
  }
}
