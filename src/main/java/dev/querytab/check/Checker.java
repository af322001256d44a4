package dev.querytab.check;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.collect.DryRun;
import dev.querytab.config.CollectSettings;
import dev.querytab.evidence.LastMonth;
import dev.querytab.evidence.Work;
import dev.querytab.ledger.Condition;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Formats;
import dev.querytab.lint.Review;
import dev.querytab.price.Sku;
import dev.querytab.sql.QueryShape;
import dev.querytab.usage.Reading;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives verdicts on texts. */
public final class Checker {
  /** BigQuery refuses a longer query. */
  public static final int MAX_CHARACTERS = 1_024_000;

  private static final BigDecimal COSTLY_MONTH_USD = BigDecimal.TEN;
  private static final long MIB = 1L << 20;
  private static final long LEAST_MIB_FOR_A_TABLE = 10;

  /** Where dry runs are made. */
  public record Target(String project, String location) {
    /** Options win over the config; null if neither names a project. */
    public static @Nullable Target of(
        CollectSettings settings, @Nullable String project, @Nullable String location) {
      Optional<CollectSettings.Project> listed =
          settings.projects().stream()
              .filter(other -> project == null || other.id().equals(project))
              .findFirst();
      String id =
          project != null
              ? project
              : listed.map(CollectSettings.Project::id).orElse(settings.runIn());
      return id == null
          ? null
          : new Target(
              id,
              requireNonNullElse(
                  location,
                  listed
                      .flatMap(other -> other.locations().stream().findFirst())
                      .orElse(settings.locations().get(0))));
    }
  }

  private final Reading reading;
  private final @Nullable Target target;
  private final @Nullable DryRun dryRun;
  private final KnownTables tables;

  /** Without a target, nothing leaves this machine. */
  public Checker(Reading reading, @Nullable Target target) {
    this.reading = reading;
    this.target = target;
    this.dryRun =
        target == null
            ? null
            : DryRun.standard(reading.settings().collect(), target.project(), target.location());
    this.tables = new KnownTables(reading, target == null ? null : target.project());
  }

  public Verdict check(String name, String sql) {
    if (sql.isBlank()) {
      return Verdict.unchecked(name, "It holds no SQL.");
    }
    if (sql.length() > MAX_CHARACTERS) {
      return Verdict.unchecked(
          name,
          "It is longer than the "
              + Formats.count(MAX_CHARACTERS)
              + " characters that BigQuery takes.");
    }
    Review review = Review.of(sql);
    String fingerprint = QueryShape.of(sql).fingerprint().toString();
    Verdict.Estimate estimate = null;
    BigDecimal cost = null;
    if (dryRun != null && target != null) {
      DryRun.Result result = dryRun.estimate(sql);
      Long bytes = result.bytes();
      cost =
          bytes == null
              ? null
              : reading
                  .pricing()
                  .onDemand(target.location(), billed(bytes, result.tables().size()));
      estimate =
          new Verdict.Estimate(
              bytes,
              result.upperBound(),
              bytes != null && cost == null
                  ? "there is no price for its location. Set "
                      + Sku.ON_DEMAND_PER_TIB.setting(target.location())
                  : result.problem());
    }
    Verdict.History history = history(fingerprint);
    Stakes stakes =
        new Stakes(
            tables,
            estimate == null ? null : estimate.bytes(),
            history,
            COSTLY_MONTH_USD.multiply(reading.pricing().terms().perUsd()));
    Review.Problem problem = review.problem();
    return new Verdict(
        name,
        fingerprint,
        problem == null
            ? null
            : new Review.Problem(
                problem.line(), "It does not parse as GoogleSQL: " + problem.message()),
        review.remarks(tables).stream()
            .map(remark -> new Verdict.Finding(remark, !stakes.worthActingOn(remark)))
            .toList(),
        review.tablesWithoutLayout(tables),
        estimate,
        cost,
        history);
  }

  /** Google rounds up to a whole MiB, with a minimum for each table. */
  private static long billed(long bytes, int tables) {
    return bytes == 0
        ? 0
        : Math.max((bytes + MIB - 1) / MIB, LEAST_MIB_FOR_A_TABLE * Math.max(1, tables)) * MIB;
  }

  private Verdict.@Nullable History history(String fingerprint) {
    return LastMonth.of(
            reading,
            List.of(new Condition(Dimension.Kind.FINGERPRINT.dimension(), fingerprint)),
            false)
        .works(reading.pricing())
        .stream()
        .findFirst()
        .map(
            work ->
                new Verdict.History(
                    work.pace().monthly(BigDecimal.valueOf(work.runs(Work.EXECUTED))),
                    work.runs(profile -> profile.billing().unpriced()) > 0
                        ? null
                        : work.monthly(Work.ALL),
                    work.runs(Work.RESERVED) > 0,
                    work.is("SELECT") && !work.tablesWritten().isEmpty()))
        .orElse(null);
  }
}
