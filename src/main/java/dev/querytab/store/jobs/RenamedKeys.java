package dev.querytab.store.jobs;

import dev.querytab.googlesql.text.StoredText;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.store.Sql;
import dev.querytab.store.StagingTable;
import dev.querytab.store.texts.PlainTexts;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * Handles the fingerprints and origins that migration 009 changed, so that old links still work and
 * a query's runs before and after the upgrade stay together.
 */
public final class RenamedKeys {
  private record Candidate(long fingerprint, String text) {}

  private RenamedKeys() {}

  /** The filter with each former fingerprint and origin replaced by the present one. */
  public static Filter present(Filter filter, Supplier<Handle> handle) {
    return new Filter(
        filter.period(),
        filter.conditions().stream().flatMap(condition -> present(condition, handle)).toList());
  }

  /** The present form of a condition: several conditions if its key was split. */
  public static Stream<Condition> present(Condition condition, Supplier<Handle> handle) {
    Dimension dimension = condition.dimension();
    if (dimension.kind() != Dimension.Kind.FINGERPRINT
        && dimension.kind() != Dimension.Kind.ORIGIN) {
      return Stream.of(condition);
    }
    List<String> present =
        handle
            .get()
            .select(
                "SELECT present FROM former_keys WHERE dimension = ? AND former = ? ORDER BY present",
                dimension.toString(),
                condition.writtenValue())
            .mapTo(String.class)
            .list();
    return present.isEmpty()
        ? Stream.of(condition)
        : present.stream().map(value -> new Condition(dimension, value));
  }

  /**
   * Gives staged runs the fingerprint that earlier runs of their query are stored under. Returns
   * whether that also changed the fingerprint of any stored job.
   */
  static boolean applyToStaged(Handle transaction) {
    if (!Sql.exists(transaction, "FROM inexact_queries")
        && !Sql.exists(transaction, "FROM former_keys WHERE dimension = 'fingerprint'")) {
      return false;
    }
    Sql.runScript(transaction, "jobs/renamed-keys/stage");
    PlainTexts.STAGED.unpack(
        transaction, "text_id IN (SELECT sample_text_id FROM candidate_shapes)");
    StagingTable.fill(
        transaction,
        "masked_forms",
        "match queries to their earlier runs",
        transaction.select(Sql.file("jobs/renamed-keys/candidates")).mapTo(Candidate.class).list(),
        (row, query) ->
            row.append(query.fingerprint())
                .append(new StoredText(query.text()).fingerprintOnceMasked().value()));
    Sql.runScript(transaction, "jobs/renamed-keys/claim");
    return transaction.execute(Sql.file("jobs/renamed-keys/move-same-code")) > 0;
  }
}
