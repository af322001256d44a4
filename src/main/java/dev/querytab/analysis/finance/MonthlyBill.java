package dev.querytab.analysis.finance;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.invoice.MonthAmount;
import dev.querytab.analysis.spend.Amounts;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
import java.math.BigDecimal;
import java.time.YearMonth;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One month's cost by kind and by team. A null amount is unknown.
 *
 * @param period the month, as far as there is data
 * @param compute all jobs, with the slots that none of them used
 * @param streaming like the invoice, it stands beside the total and is no part of it
 * @param teams each one's compute, where the empty key is for no team
 * @param teamsKnown whether every job came with the columns that the team rules need
 */
public record MonthlyBill(
    Period period,
    State state,
    Totals compute,
    @Nullable BigDecimal onDemand,
    @Nullable BigDecimal slots,
    Storage storage,
    @Nullable MonthAmount streaming,
    @Nullable MonthAmount invoice,
    Map<Optional<String>, Totals> teams,
    boolean teamsKnown) {

  /** How much of the month's jobs and reservation bills the store has. */
  public enum State {
    COMPLETE,
    /** All of it up to the newest data, which is within the month. */
    TO_DATE,
    PARTIAL,
    MISSING
  }

  /** The cost of the datasets that could be priced, and how many could not on some day. */
  public record Storage(@Nullable BigDecimal cost, boolean estimated, long unpriced) {
    static final Storage UNKNOWN = new Storage(null, false, 0);
  }

  /** Months whose shares of unpriced jobs differ by more would show a change that is not there. */
  private static final double MAX_UNPRICED_DIFFERENCE = 0.1;

  public YearMonth month() {
    return YearMonth.from(period.from());
  }

  /** Of the parts that are known, as in the month's showback. */
  public @Nullable BigDecimal total() {
    return Amounts.addKnown(compute.cost(), storage.cost());
  }

  public boolean estimated() {
    return compute.estimated() || storage.estimated();
  }

  public boolean isComplete() {
    return state == State.COMPLETE;
  }

  /** Whether nothing is missing up to the newest data. */
  public boolean isCollected() {
    return isComplete() || state == State.TO_DATE;
  }

  /** Whether a team without jobs is known to have spent nothing. */
  public boolean hasAllOfTeams() {
    return teamsKnown && isCollected();
  }

  public boolean hasAllOf(Optional<String> team) {
    return hasAllOfTeams() && pricedEnough(teams.getOrDefault(team, Totals.ZERO));
  }

  public boolean hasAllOfCompute() {
    return isCollected() && pricedEnough(compute);
  }

  /** As for any total that does not say "at least". */
  private static boolean pricedEnough(Totals totals) {
    return totals.unpricedJobs() * 100 <= totals.jobs();
  }

  public @Nullable BigDecimal computeOf(Optional<String> team) {
    Totals own = teams.get(team);
    return own != null ? own.cost() : hasAllOfTeams() ? BigDecimal.ZERO : null;
  }

  /** Null unless both months are complete, and their totals leave out the same. */
  public @Nullable BigDecimal changeFrom(MonthlyBill earlier) {
    return hasComputeLike(earlier) && hasStorageLike(earlier)
        ? requireNonNull(total()).subtract(requireNonNull(earlier.total()))
        : null;
  }

  boolean hasComputeLike(MonthlyBill other) {
    return isComplete()
        && other.isComplete()
        && Math.abs(unpricedShare() - other.unpricedShare()) <= MAX_UNPRICED_DIFFERENCE;
  }

  boolean hasStorageLike(MonthlyBill other) {
    return (storage.cost() == null) == (other.storage.cost() == null)
        && storage.unpriced() == other.storage.unpriced();
  }

  private double unpricedShare() {
    return (double) compute.unpricedJobs() / Math.max(1, compute.jobs());
  }

  /** What the total lacks, such as "partly collected"; empty if nothing. */
  public List<String> gaps() {
    if (total() == null) {
      return List.of(compute.unpricedJobs() > 0 ? "no job could be priced" : "no data");
    }
    return Stream.of(
            switch (state) {
              case COMPLETE -> null;
              case TO_DATE -> "to " + Formats.day(period.to());
              case PARTIAL -> "partly collected";
              case MISSING -> "storage only";
            },
            storage.cost() == null ? "storage unknown" : null,
            compute.unpricedJobs() == 0
                ? null
                : "excludes " + Formats.count(compute.unpricedJobs(), "unpriced job"),
            storage.unpriced() == 0
                ? null
                : "storage incomplete for " + Formats.count(storage.unpriced(), "dataset"))
        .filter(Objects::nonNull)
        .toList();
  }
}
