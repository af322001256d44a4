package dev.querytab.ingest.rows;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.model.catalog.PartitionMonth;
import dev.querytab.model.input.InputException;
import java.time.YearMonth;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads PARTITIONS: a row for each partition as in the view, or each month as in our query. */
public final class PartitionRows extends NamedRows<List<PartitionMonth>> {
  /** A year, month, day or hour within the years that BigQuery gives partitions of their own. */
  private static final Pattern TIME_ID =
      Pattern.compile(
          "(19[6-9]\\d|20\\d\\d|21[0-5]\\d)(?:(0[1-9]|1[0-2])(?:(?:0[1-9]|[12]\\d|3[01])(?:[01]\\d|2[0-3])?)?)?");

  private static final class Table {
    final Map<YearMonth, PartitionMonth> months = new TreeMap<>();
    final Set<Long> seen = new HashSet<>();
    boolean unknown;
  }

  private final Map<String, Table> tables = new HashMap<>();

  public PartitionRows(@Nullable String project) {
    super(project);
  }

  @Override
  public void accept(ExportRow row) {
    Table table = tables.computeIfAbsent(table(row), name -> new Table());
    String id = row.text(ExportColumn.PARTITION_ID);
    if (id == null || id.startsWith("__")) {
      return;
    }
    // CountParser also reads the id as a spreadsheet or pandas leaves it, such as 20260710.0.
    Matcher time =
        TIME_ID.matcher(
            id.startsWith("-") ? id : String.valueOf(row.count(ExportColumn.PARTITION_ID)));
    Long bytes = row.count(ExportColumn.TOTAL_LOGICAL_BYTES);
    Boolean longTerm = row.parsed(ExportColumn.STORAGE_TIER, PartitionRows::isLongTerm);
    if (!time.matches() || bytes == null || longTerm == null) {
      table.unknown = true;
      return;
    }
    if (table.seen.add(Long.parseLong(time.group()) * (longTerm ? -1 : 1))) {
      YearMonth month =
          YearMonth.of(
              Integer.parseInt(time.group(1)),
              Integer.parseInt(requireNonNullElse(time.group(2), "1")));
      PartitionMonth before = table.months.getOrDefault(month, new PartitionMonth(month, 0, 0, 0));
      table.months.put(
          month,
          new PartitionMonth(
              month,
              before.partitions() + requireNonNullElse(row.count(ExportColumn.PARTITION_COUNT), 1L),
              before.activeLogicalBytes() + (longTerm ? 0 : bytes),
              before.longTermLogicalBytes() + (longTerm ? bytes : 0)));
    }
  }

  private static boolean isLongTerm(String tier) {
    return switch (ExportColumn.letters(tier)) {
      case "active" -> false;
      case "longterm" -> true;
      default -> throw new InputException("\"" + tier + "\" is neither ACTIVE nor LONG_TERM");
    };
  }

  /** Leaves out a table that is partitioned by integers, or has a partition of unknown size. */
  @Override
  public Map<String, List<PartitionMonth>> byName() {
    Map<String, List<PartitionMonth>> months = new HashMap<>();
    tables.forEach(
        (name, table) -> {
          if (!table.unknown && !table.months.isEmpty()) {
            months.put(name, List.copyOf(table.months.values()));
          }
        });
    return months;
  }
}
