package dev.querytab.analysis.usage;

import dev.querytab.model.workloads.WorkloadKey;
import dev.querytab.store.names.TypedNames;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What was imported or typed about a workload.
 *
 * @param owner the declared one; {@code Owners} has one for the other workloads too
 * @param url its page in its tool, always http or https
 */
public record WorkloadInfo(
    WorkloadKey key,
    String name,
    @Nullable String owner,
    @Nullable String url,
    List<Fact> facts,
    TypedNames typed) {

  /** Such as a model's file. It may lead to a page outside, or to another workload's key. */
  public record Fact(String label, String value, @Nullable String url, @Nullable String workload) {}
}
