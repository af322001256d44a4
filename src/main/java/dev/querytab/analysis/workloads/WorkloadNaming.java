package dev.querytab.analysis.workloads;

import dev.querytab.analysis.usage.CostData;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.WorkloadInfo;
import dev.querytab.model.input.InputException;
import dev.querytab.store.names.TypedNames;
import java.util.function.UnaryOperator;

/** Gives a workload a name or an owner, which wins over any that is imported. */
public record WorkloadNaming(CostData costData) {

  /** Changes what was typed, and returns the workload as it is then described. */
  public WorkloadInfo change(String key, UnaryOperator<TypedNames> change) {
    // So that a name and an owner that are typed at once both stay.
    costData.store().excludingWriters(() -> save(key, change.apply(typed(key))));
    return costData.read(session -> session.workloads().describe(key));
  }

  private TypedNames save(String key, TypedNames typed) {
    typed.save(costData.store(), key, costData.clock().instant());
    return typed;
  }

  private TypedNames typed(String key) {
    return costData.read(
        session -> {
          if (key.equals(JobGroup.IDLE)) {
            throw new InputException("Unused slots are no one's workload, and keep their name");
          }
          if (!session.workloads().knows(key)) {
            throw new InputException(session.workloads().noSuchWorkload(key));
          }
          return session.workloads().describe(key).typed();
        });
  }
}
