package dev.querytab.app.demo;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One of the company's tables. A column's type follows from the end of its name.
 *
 * @param gib its logical size today, had it not suddenly grown
 * @param plain whether it is left unpartitioned although it is large
 * @param longTerm the share that is at the long-term price
 * @param rewritten the share that is rewritten each day, with more after a month's end
 * @param idleDays for how long it has stood still
 * @param shards how many daily shards of this size it comes in
 */
record Table(
    String name,
    double gib,
    List<String> columns,
    boolean plain,
    List<String> cluster,
    double compression,
    double longTerm,
    double rewritten,
    double monthEndRewritten,
    int idleDays,
    int shards,
    double streamedGib,
    @Nullable String type,
    @Nullable Growth grew) {
  static final int AGE_DAYS = 730;

  private static final double DAILY_GROWTH = 0.0003;
  private static final int PARTITIONED_FROM_GIB = 20;

  record Growth(int daysAgo, double times) {}

  Table {
    compression = compression == 0 ? 5 : compression;
    longTerm = longTerm == 0 && rewritten < 0.5 ? 0.55 : longTerm;
  }

  /** The size of everything so many days ago, as a share of today's. */
  static double trend(int daysAgo) {
    return 1 - DAILY_GROWTH * daysAgo;
  }

  static String typeOf(String column) {
    return switch (column.substring(column.lastIndexOf('_') + 1)) {
      case "id" -> "INT64";
      case "at" -> "TIMESTAMP";
      case "date" -> "DATE";
      case "usd", "count", "seconds" -> "NUMERIC";
      default -> "STRING";
    };
  }

  double gibOn(int daysAgo) {
    double sudden = grew != null && daysAgo <= grew.daysAgo() ? grew.times() : 1;
    return gib * trend(Math.max(0, daysAgo - idleDays)) * sudden;
  }

  List<String> columnsOf(String... types) {
    return columns.stream().filter(column -> List.of(types).contains(typeOf(column))).toList();
  }

  String time() {
    return columnsOf("TIMESTAMP", "DATE").get(0);
  }

  @Nullable String partition() {
    boolean large = gib >= PARTITIONED_FROM_GIB && !plain && shards == 0 && cluster.isEmpty();
    return large && !columns.isEmpty() ? time() : null;
  }
}
