package dev.querytab.savings.rules;

import dev.querytab.model.catalog.DatasetOptions;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.StoredTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lists, in sentences, how a statement could lose or expose data. Missing information counts as a
 * hazard too.
 */
final class DataLossRisks {
  private DataLossRisks() {}

  /**
   * The hazards of copying a table into the same dataset, or of renaming either. A renamed table
   * keeps its age, so a default expiration can delete it at once.
   *
   * @param layout the table's, or that of a shard in the same series
   */
  static List<String> ofCopy(RuleInputs inputs, StoredTable table, @Nullable TableLayout layout) {
    List<String> hazards = new ArrayList<>();
    DatasetOptions defaults = inputs.tables().datasetOptions(table.dataset());
    if (defaults == null) {
      hazards.add(unknownDefaults(table));
    } else {
      if (defaults.tableExpirationDays() != null) {
        hazards.add(
            "Tables in %s expire after %s days by default, which would delete a copy then, and can delete an older table as soon as it is renamed."
                .formatted(table.dataset(), Formats.decimal(defaults.tableExpirationDays())));
      }
      if (defaults.partitionExpirationDays() != null) {
        hazards.add(partitionsExpire(table, defaults.partitionExpirationDays(), "a copy"));
      }
    }
    TableLayout.PolicyTags tags =
        layout == null ? TableLayout.PolicyTags.UNKNOWN : layout.policyTags();
    if (tags == TableLayout.PolicyTags.SOME) {
      hazards.add(
          "Some columns have policy tags: a copy would lose the tags, and could hold masked values in place of the real ones.");
    } else if (tags == TableLayout.PolicyTags.UNKNOWN) {
      hazards.add(
          "Whether any column has a policy tag is unknown, and a copy of one could hold masked values. Collect the project, or import the result of queries/bigquery/columns.sql.");
    }
    return hazards;
  }

  /**
   * The hazards of relying on a snapshot in the table's dataset. A snapshot keeps the policy tags
   * and is given its own expiration, but its partitions take the dataset's default.
   */
  static List<String> ofSnapshot(RuleInputs inputs, StoredTable table) {
    DatasetOptions defaults = inputs.tables().datasetOptions(table.dataset());
    if (defaults == null) {
      return List.of(unknownDefaults(table));
    }
    TableLayout layout = inputs.layout(table.name());
    if (defaults.partitionExpirationDays() == null
        || (layout != null && layout.partitionColumn() == null)) {
      return List.of();
    }
    return List.of(
        partitionsExpire(table, defaults.partitionExpirationDays(), "a snapshot")
            + " Take it in a dataset of the same location that has no such default.");
  }

  /** Whether something new in the table's dataset may be given an expiration. */
  static boolean mayExpireBeside(RuleInputs inputs, StoredTable table) {
    DatasetOptions defaults = inputs.tables().datasetOptions(table.dataset());
    return defaults == null || defaults.tableExpirationDays() != null;
  }

  private static String partitionsExpire(StoredTable table, double days, String what) {
    return "Partitions in %s expire after %s days by default, so %s there could lose its older partitions at once."
        .formatted(table.dataset(), Formats.decimal(days), what);
  }

  private static String unknownDefaults(StoredTable table) {
    return "The default expirations of "
        + table.dataset()
        + " are unknown, and one could delete a copy or a snapshot. Collect the project, or import the result of queries/bigquery/export-storage.sql.";
  }
}
