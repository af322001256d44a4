package dev.querytab.evidence;

import com.google.common.collect.Sets;
import dev.querytab.cache.MissReason;
import dev.querytab.price.Pricing;
import dev.querytab.usage.Profile;
import dev.querytab.usage.Tally;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that is still being run: a query, or jobs without text that do the same thing.
 *
 * @param parts its usage at its present pace
 */
public record Work(
    String key,
    @Nullable String fingerprint,
    String name,
    Pace pace,
    List<Part> parts,
    Pricing pricing) {
  public static final Predicate<Profile> ALL = profile -> true;
  public static final Predicate<Profile> ON_DEMAND =
      profile -> profile.billing().rate().perByte() > 0;
  public static final Predicate<Profile> UNPRICED = profile -> profile.billing().unpriced();
  public static final Predicate<Profile> RESERVED = profile -> profile.billing().reserved();

  /** The runs that did their work, as opposed to failing or being answered by the cache. */
  public static final Predicate<Profile> EXECUTED =
      profile -> !profile.billing().failed() && !profile.billing().cacheHit();

  /**
   * The usage of one profile.
   *
   * @param days those on which it ran, as in {@link Pace#counted}
   */
  public record Part(Profile profile, int days, long jobs, long bytes, long slotMs, long charge) {}

  /** Refreshes go by their tables, since the text of all of them is the same. */
  public static String keyOf(Profile profile) {
    return profile.query() != null && !profile.isViewRefresh()
        ? profile.query().fingerprint()
        : String.join(
            " ",
            String.valueOf(profile.tool()),
            String.valueOf(profile.billing().facts().jobType()),
            String.valueOf(profile.destination()),
            String.valueOf(profile.tablesRead()));
  }

  public static Predicate<Profile> missed(MissReason reason) {
    return profile -> reason.name().equals(profile.cacheMiss());
  }

  public Stream<Profile> profiles() {
    return parts.stream().map(Part::profile);
  }

  public long runs(Predicate<Profile> which) {
    return parts.stream().filter(part -> which.test(part.profile())).mapToLong(Part::jobs).sum();
  }

  /** Whether such runs keep coming, as opposed to a bad spell or a fault since mended. */
  public boolean keepsHaving(Predicate<Profile> which) {
    return pace.isHabit(
        parts.stream()
            .filter(part -> which.test(part.profile()))
            .mapToInt(Part::days)
            .reduce(0, (some, more) -> some | more));
  }

  /** Those that execute, at its present pace. */
  public long monthlyRuns() {
    return (long) Math.ceil(runs(EXECUTED) * Pace.MONTH / pace.days());
  }

  /** The mean of the runs that executed. */
  public double bytesPerRun() {
    return parts.stream()
            .filter(part -> EXECUTED.test(part.profile()))
            .mapToDouble(Part::bytes)
            .sum()
        / Math.max(1, runs(EXECUTED));
  }

  /** Of those that could be priced, over the days of its pace. */
  public BigDecimal cost(Predicate<Profile> which) {
    Tally tally = new Tally();
    parts.stream()
        .filter(part -> which.test(part.profile()))
        .forEach(
            part ->
                tally.add(
                    part.profile().billing(),
                    part.jobs(),
                    part.bytes(),
                    part.slotMs(),
                    part.charge()));
    return pricing.money(tally.units());
  }

  public BigDecimal monthly(Predicate<Profile> which) {
    return pace.monthly(cost(which));
  }

  public double roughMonthly() {
    return parts.stream()
            .mapToDouble(
                part ->
                    part.profile().billing().roughCost(part.bytes(), part.slotMs(), part.charge()))
            .sum()
        * Pace.MONTH
        / pace.days();
  }

  /** Whether each run that executed is one of these statements, and there is any. */
  public boolean is(String... statementTypes) {
    return runs(EXECUTED) > 0
        && profiles()
            .filter(EXECUTED)
            .allMatch(
                profile ->
                    Arrays.asList(statementTypes)
                        .contains(profile.billing().facts().statementType()));
  }

  public Set<String> tablesRead() {
    return profiles()
        .map(Profile::tablesRead)
        .filter(Objects::nonNull)
        .flatMap(List::stream)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  public Set<String> tablesWritten() {
    return profiles()
        .map(Profile::destination)
        .filter(Objects::nonNull)
        .map(Work::withoutPartition)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  public static String withoutPartition(String table) {
    return table.indexOf('$') < 0 ? table : table.substring(0, table.indexOf('$'));
  }

  /** The table that a name in its text stands for; null for a view, or where it is in doubt. */
  public @Nullable String resolve(String written) {
    boolean hasDataset = written.indexOf('.') >= 0;
    List<String> found =
        Sets.union(tablesRead(), tablesWritten()).stream()
            .filter(
                table ->
                    table.equals(written)
                        || (hasDataset
                            ? profiles()
                                .anyMatch(
                                    profile -> table.equals(profile.project() + "." + written))
                            : table.endsWith("." + written)))
            .toList();
    return found.size() == 1 ? found.get(0) : null;
  }
}
