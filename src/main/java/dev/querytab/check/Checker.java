package dev.querytab.check;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.catalog.Catalog;
import dev.querytab.catalog.TableLayout;
import dev.querytab.collect.DryRun;
import dev.querytab.config.CollectSettings;
import dev.querytab.evidence.LastMonth;
import dev.querytab.evidence.Work;
import dev.querytab.ledger.Condition;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.InputException;
import dev.querytab.lint.Review;
import dev.querytab.price.Sku;
import dev.querytab.sql.QueryShape;
import dev.querytab.store.CatalogReader;
import dev.querytab.usage.Reading;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives verdicts on texts. */
public final class Checker {
  /** BigQuery refuses a longer query. */
  public static final int MAX_CHARACTERS = 1_024_000;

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
  private final Map<String, TableLayout> layouts;

  /** Without a target, nothing leaves this machine. */
  public Checker(Reading reading, @Nullable Target target) {
    this.reading = reading;
    this.target = target;
    this.dryRun =
        target == null
            ? null
            : DryRun.standard(reading.settings().collect(), target.project(), target.location());
    this.layouts =
        reading.deriveFromFacts(Catalog.class, same -> CatalogReader.read(same.handle())).layouts();
  }

  public Verdict check(String name, String sql) {
    if (sql.isBlank() || sql.length() > MAX_CHARACTERS) {
      throw new InputException(
          name
              + (sql.isBlank()
                  ? ": holds no SQL"
                  : ": is longer than the "
                      + Formats.count(MAX_CHARACTERS)
                      + " characters that BigQuery takes"));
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
    return new Verdict(
        name,
        fingerprint,
        review.problem(),
        review.remarks(this::layout),
        estimate,
        cost,
        history(fingerprint));
  }

  /** Google rounds up to a whole MiB, with a minimum for each table. */
  private static long billed(long bytes, int tables) {
    return bytes == 0
        ? 0
        : Math.max((bytes + MIB - 1) / MIB, LEAST_MIB_FOR_A_TABLE * Math.max(1, tables)) * MIB;
  }

  /** A name without its project stands for the one table that it could be. */
  private @Nullable TableLayout layout(String written) {
    TableLayout exact =
        layouts.get(written) != null || target == null
            ? layouts.get(written)
            : layouts.get(target.project() + "." + written);
    if (exact != null || target != null || written.indexOf('.') < 0) {
      return exact;
    }
    List<String> matches =
        layouts.keySet().stream().filter(table -> table.endsWith("." + written)).toList();
    return matches.size() == 1 ? layouts.get(matches.get(0)) : null;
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
                    work.runs(Work.RESERVED) > 0))
        .orElse(null);
  }
}
