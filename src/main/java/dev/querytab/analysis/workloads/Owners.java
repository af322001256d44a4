package dev.querytab.analysis.workloads;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.store.Sql;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Whose each workload is. */
public final class Owners {
  private Owners() {}

  /**
   * Each key's declared owner; or else the team that ran most of its production cost in the usage,
   * unless more was run without a team; or else the account that did. A key is left out if its
   * owner is unknown.
   */
  public static Map<String, String> of(Usage usage, Collection<String> keys) {
    ReadSession session = usage.session();
    Map<String, String> owners = new HashMap<>(session.workloads().declaredOwners(keys));
    List<String> undeclared =
        keys.stream()
            .filter(key -> !owners.containsKey(key) && !key.equals(JobGroup.IDLE))
            .toList();
    if (!undeclared.isEmpty()) {
      session.forEachRow(
          Sql.filled(
              "analysis/workloads/owners",
              Map.of(
                  "<usage>", usage.whereAny(Kind.WORKLOAD.dimension(), undeclared).sql(),
                  "<team>", session.sql().of(Kind.TEAM.dimension()),
                  "<user>", session.sql().of(Kind.USER.dimension()))),
          row -> owners.put(requireNonNull(row.text(0)), requireNonNull(row.text(1))));
    }
    return owners;
  }
}
