package dev.querytab.analysis.capacity;

import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.Key;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.facts.Edition;
import dev.querytab.pricing.PricingBasis;
import dev.querytab.store.Sql;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The BigQuery features that each edition, and on-demand pricing, lacks. */
final class EditionLimits {
  private EditionLimits() {}

  /** What the edition lacks, or with a null edition, on demand. Null for Enterprise Plus. */
  static @Nullable String lacks(@Nullable Edition edition) {
    if (edition == null) {
      return "On demand lacks continuous queries, graph queries, exports to Bigtable, Spanner and AlloyDB, managed disaster recovery and a result cache shared between users, and gives a project about 2,000 slots.";
    }
    return switch (edition) {
      case STANDARD ->
          "Standard lacks BigQuery ML, BI Engine, creating and refreshing materialized views, search and vector indexes, row- and column-level security, masking, customer-managed keys and VPC Service Controls, all of which on demand has. It also lacks continuous queries, background assignments and exports to Bigtable, Spanner and AlloyDB.";
      case ENTERPRISE ->
          "Enterprise lacks managed disaster recovery, and the Assured Workloads compliance controls that both on demand and Enterprise Plus have.";
      case ENTERPRISE_PLUS -> null;
    };
  }

  /**
   * The features that these jobs visibly use and Standard lacks; null if there are none. Many other
   * features leave no trace in a job.
   */
  static @Nullable String lackedByStandard(Usage jobs) {
    Set<String> features = new TreeSet<>();
    Key<Boolean> refreshesView = Key.flag("tool = " + Sql.literal(JobGroup.VIEW_REFRESH));
    jobs.forEachCell(
        (cell, sums) -> {
          BillingClass billing = sums.billing();
          String statement = String.valueOf(billing.facts().statementType());
          if (statement.equals("CREATE_MODEL")) {
            features.add("BigQuery ML");
          } else if (cell.get(refreshesView) || statement.equals("CREATE_MATERIALIZED_VIEW")) {
            features.add("materialized views");
          } else if (billing.rate().basis() == PricingBasis.HIDDEN_BYTES
              && billing.facts().anySlots() != null) {
            features.add("row-level security");
          }
        },
        refreshesView);
    return features.isEmpty() ? null : String.join(", ", features);
  }
}
