package dev.querytab.ingest.rows;

import dev.querytab.model.catalog.TableOptions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads TABLE_OPTIONS: a row for each option as in the view, or each table as in our query. */
public final class TableOptionRows extends NamedRows<TableOptions> {
  private final Map<String, TableOptions> tables = new HashMap<>();
  private final Set<String> optionNames = new HashSet<>();

  public TableOptionRows(@Nullable String project) {
    super(project);
  }

  @Override
  public void accept(ExportRow row) {
    String table = table(row);
    if (row.has(ExportColumn.OPTION_NAME)) {
      optionNames.add(row.required(ExportColumn.OPTION_NAME));
    } else {
      row.required(ExportColumn.REQUIRE_PARTITION_FILTER);
    }
    TableOptions before = tables.getOrDefault(table, TableOptions.NONE);
    tables.put(
        table,
        new TableOptions(
            OptionValues.time(row, ExportColumn.EXPIRATION_TIMESTAMP).orElse(before.expiresAt()),
            OptionValues.days(row, ExportColumn.PARTITION_EXPIRATION_DAYS)
                .orElse(before.partitionExpirationDays()),
            OptionValues.find(row, ExportColumn.REQUIRE_PARTITION_FILTER)
                .map(row::flag)
                .orElse(before.requirePartitionFilter())));
  }

  /** Empty if all rows are of one other option, since such an export was most likely filtered. */
  @Override
  public Map<String, TableOptions> byName() {
    return optionNames.size() == 1 && tables.values().stream().allMatch(TableOptions.NONE::equals)
        ? Map.of()
        : tables;
  }
}
