package dev.querytab.model.catalog;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Some metadata of tables and datasets, to be stored together. Tables are keyed by
 * project.dataset.table, and datasets by project.dataset. What has no entry is unknown, not absent.
 *
 * @param options with {@link TableOptions#NONE} for a stored table that is known to have none
 * @param datasets with {@link DatasetOptions#NONE} for a dataset that is known to have none
 * @param partitions oldest first
 * @param streamed the last 31 days' worth or more
 * @param streamingKnown the projects whose streaming is fully known, so that no entry means none
 */
public record Catalog(
    Map<String, TableLayout> layouts,
    Map<String, TableOptions> options,
    Map<String, DatasetOptions> datasets,
    Map<String, List<PartitionMonth>> partitions,
    List<StreamedDay> streamed,
    Set<String> streamingKnown,
    List<QueryPlan> plans) {
  public static final Catalog EMPTY =
      new Catalog(Map.of(), Map.of(), Map.of(), Map.of(), List.of(), Set.of(), List.of());
}
