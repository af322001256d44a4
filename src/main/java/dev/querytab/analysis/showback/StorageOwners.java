package dev.querytab.analysis.showback;

import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.storagecost.StorageCharge;
import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.Key;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.NamingRule;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Gives each dataset the team that a rule gives its project, or else its main writer's. */
final class StorageOwners {
  /** The team is null if there is none. */
  record Owner(@Nullable String team, MonthlyStatement.Basis basis) {}

  private record Writer(@Nullable String team, Totals totals) {}

  /** Loads are free, so between writers that spent the same, the busier wins. */
  private static final Comparator<Writer> BY_SPEND =
      Comparator.comparing((Writer writer) -> writer.totals().pricedCost())
          .thenComparingLong(writer -> writer.totals().jobs())
          .thenComparing(Writer::team, Comparator.nullsFirst(Comparator.<String>reverseOrder()));

  private final List<NamingRule> rules;
  private final Map<String, Writer> writers = new HashMap<>();

  StorageOwners(Spend spend) {
    ReadSession session = spend.session();
    this.rules =
        session.settings().attribution().teams().stream()
            .filter(rule -> !rule.projects().isEmpty())
            .toList();
    Dimension written = Dimension.Kind.WRITTEN_DATASET.dimension();
    Usage writes = spend.usage().except(written, Collections.singleton(null));
    Key<String> dataset = writes.key(written);
    Key<String> team = writes.key(Dimension.Kind.TEAM.dimension());
    Map<Key.Values, CostAccumulator> costs = new HashMap<>();
    writes.forEachCell(
        (cell, sums) -> costs.computeIfAbsent(cell, key -> new CostAccumulator()).add(sums),
        dataset,
        team);
    costs.forEach(
        (cell, cost) ->
            writers.merge(
                cell.get(dataset),
                new Writer(cell.orNull(team), cost.totals(session.pricing())),
                BinaryOperator.maxBy(BY_SPEND)));
  }

  Owner of(StorageCharge dataset) {
    // A dataset has no user or job label, so a rule that asks for either does not match.
    String team = NamingRule.first(rules, null, dataset.project(), Map.of());
    if (team != null) {
      return new Owner(team, MonthlyStatement.Basis.PROJECT_RULE);
    }
    Writer writer = writers.get(dataset.name());
    return writer == null || writer.team() == null
        ? new Owner(null, MonthlyStatement.Basis.NONE)
        : new Owner(writer.team(), MonthlyStatement.Basis.MAIN_WRITER);
  }
}
