package dev.querytab.pricing;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.Edition;
import dev.querytab.model.facts.Job;
import dev.querytab.model.facts.StoredBytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns jobs and stored bytes into money.
 *
 * <p>Compute is counted in units so small that a byte and a slot millisecond each cost a whole
 * number of them. Any number of jobs can then be added up with no rounding at all.
 */
public record Pricing(PriceList prices, BillingTerms terms) {
  public static final long TIB = 1L << 40;
  public static final long GIB = 1L << 30;

  /** The most decimal places that a price may have. */
  public static final int PRICE_SCALE = 8;

  private static final long MS_PER_HOUR = 3_600_000;

  /** The least common multiple of bytes in a TiB and ms in an hour, at the price scale. */
  /** Exact, and many times quicker to multiply by than a GiB is to divide by. */
  private static final BigDecimal GIB_IN_A_BYTE = BigDecimal.ONE.divide(BigDecimal.valueOf(GIB));

  private static final BigDecimal UNITS_PER_USD =
      BigDecimal.valueOf(TIB * (MS_PER_HOUR / 128)).movePointRight(PRICE_SCALE);

  /** Enough for the cost of any number of bytes to come out exact. */
  private static final int DOLLAR_PLACES = 40 + PRICE_SCALE;

  /**
   * The capacity bill is counted in charge units, this many to the list dollar. A slot millisecond
   * at a price with four decimal places is a whole number of them.
   */
  private static final BigDecimal CHARGES_PER_USD = BigDecimal.valueOf(MS_PER_HOUR * 10_000);

  public static final long UNITS_PER_CHARGE =
      UNITS_PER_USD.divide(CHARGES_PER_USD).longValueExact();

  private static final Set<String> FREE_JOB_TYPES = Set.of("LOAD", "EXTRACT", "COPY");

  public BigDecimal money(BigInteger units) {
    return units.signum() == 0
        ? BigDecimal.ZERO
        : terms.apply(
            new BigDecimal(units).divide(UNITS_PER_USD, DOLLAR_PLACES, RoundingMode.HALF_EVEN));
  }

  /** At the prices in force on a day of Google's invoice. */
  public Pricing on(LocalDate day) {
    return new Pricing(prices.on(day), terms);
  }

  /** What slots cost, in charge units; empty if the location has no price. */
  public Optional<Long> capacityCharge(String location, Sku sku, long slotSeconds) {
    BigDecimal secondsPerHour = BigDecimal.valueOf(MS_PER_HOUR / 1000);
    return usd(location, sku)
        .map(usd -> usd.multiply(CHARGES_PER_USD).multiply(BigDecimal.valueOf(slotSeconds)))
        .map(units -> units.divide(secondsPerHour, 0, RoundingMode.HALF_EVEN).longValueExact());
  }

  /** A compute price with its source, in a sentence; empty if there is none. */
  public Optional<String> describe(String location, Sku sku) {
    String unit =
        sku == Sku.ON_DEMAND_PER_TIB
            ? "a TiB"
            : "a slot hour (" + sku.key().replace("-per-slot-hour", "") + ")";
    return prices
        .find(location, sku)
        .map(price -> "$%s %s is %s.".formatted(price.usd().toPlainString(), unit, price.source()));
  }

  public BigDecimal moneyOfCharge(long charge) {
    return money(BigInteger.valueOf(charge).multiply(BigInteger.valueOf(UNITS_PER_CHARGE)));
  }

  /** The first rule that matches decides; docs/cost-model.md has the same list in words. */
  public UnitRate rate(BillingFacts job) {
    if (BillingFacts.UNREADABLE.equals(job.statementType())
        && job.anyBytes() == null
        && job.anySlots() == null) {
      return unmetered(PricingBasis.UNREADABLE, job);
    }
    boolean script = "SCRIPT".equals(job.statementType());
    if ("default-pipeline".equals(job.reservation())) {
      return unmetered(PricingBasis.FREE_POOL, job);
    }
    if (job.reservation() != null) {
      return bySlots(job);
    }
    if (job.jobType() != null && FREE_JOB_TYPES.contains(job.jobType())) {
      return unmetered(PricingBasis.FREE_TYPE, job);
    }
    // Only a reservation has an edition. A script names no reservation, and an export may lack the
    // column.
    if (job.edition() != null && Edition.find(job.edition()).isPresent()) {
      return bySlots(job);
    }
    // A failed script still pays for the statements that ran before the failure.
    if (script && Boolean.TRUE.equals(job.anyBytes())) {
      return byBytes(
          job.training() == ModelFamily.BUILT_IN
              ? PricingBasis.WHOLE_SCRIPT_WITH_TRAINING
              : PricingBasis.WHOLE_SCRIPT,
          job);
    }
    if (job.errorReason() != null && !job.errorReason().equals("stopped")) {
      return unmetered(PricingBasis.FAILED, job);
    }
    if (Boolean.TRUE.equals(job.cacheHit())) {
      return unmetered(PricingBasis.CACHE_HIT, job);
    }
    if (job.anyBytes() == null) {
      return unmetered(
          Job.BACKGROUND.equals(job.jobType())
              ? PricingBasis.NOTHING_USED
              : PricingBasis.HIDDEN_BYTES,
          job);
    }
    if (!job.anyBytes()) {
      return unmetered(PricingBasis.NOTHING_USED, job);
    }
    return byBytes(basisOfBytes(job), job);
  }

  private static PricingBasis basisOfBytes(BillingFacts job) {
    if (job.training() == null) {
      return "CREATE_MODEL".equals(job.statementType())
          ? PricingBasis.MODEL_TRAINING
          : PricingBasis.BYTES;
    }
    return switch (job.training()) {
      case BUILT_IN -> PricingBasis.BUILT_IN_TRAINING;
      case EXTERNAL -> PricingBasis.EXTERNAL_TRAINING;
      case NONE -> PricingBasis.MODEL_WITHOUT_TRAINING;
    };
  }

  private UnitRate bySlots(BillingFacts job) {
    if (Boolean.FALSE.equals(job.anySlots())) {
      return unmetered(PricingBasis.NOTHING_USED, job);
    }
    if (job.anySlots() == null) {
      // Google leaves slot time out for jobs that never ran: cache hits, plain DDL, syntax errors.
      boolean neverRan =
          Boolean.TRUE.equals(job.cacheHit())
              || Boolean.FALSE.equals(job.anyBytes())
              || (job.anyBytes() == null && "invalidQuery".equals(job.errorReason()));
      return unmetered(neverRan ? PricingBasis.NOTHING_USED : PricingBasis.HIDDEN_SLOTS, job);
    }
    Optional<Edition> edition = Optional.ofNullable(job.edition()).flatMap(Edition::find);
    PricingBasis basis =
        edition.isPresent() ? PricingBasis.SLOTS : PricingBasis.SLOTS_ASSUMED_EDITION;
    Sku sku = Sku.slotHour(edition.orElse(terms.assumedEdition()));
    return unitsPer(MS_PER_HOUR, job.location(), sku)
        .map(perSlotMs -> new UnitRate(basis, job.location(), sku, 0, perSlotMs))
        .orElseGet(() -> noPrice(job, sku));
  }

  private UnitRate byBytes(PricingBasis basis, BillingFacts job) {
    Sku sku = Sku.ON_DEMAND_PER_TIB;
    return unitsPer(TIB, job.location(), sku)
        .map(perByte -> Math.multiplyExact(perByte, basis.priceFactor()))
        .map(perByte -> new UnitRate(basis, job.location(), sku, perByte, 0))
        .orElseGet(() -> noPrice(job, sku));
  }

  private Optional<Long> unitsPer(long quantity, String location, Sku sku) {
    return usd(location, sku)
        .map(
            usd ->
                usd.multiply(UNITS_PER_USD).divide(BigDecimal.valueOf(quantity)).longValueExact());
  }

  private Optional<BigDecimal> usd(String location, Sku sku) {
    return prices.find(location, sku).map(PriceList.Price::usd);
  }

  private @Nullable BigDecimal costOf(BigDecimal quantity, String location, Sku sku) {
    return usd(location, sku).map(usd -> terms.apply(usd.multiply(quantity))).orElse(null);
  }

  private static UnitRate unmetered(PricingBasis basis, BillingFacts job) {
    return new UnitRate(basis, job.location(), null, 0, 0);
  }

  private static UnitRate noPrice(BillingFacts job, Sku sku) {
    return new UnitRate(PricingBasis.NO_PRICE, job.location(), sku, 0, 0);
  }

  /** What a query that bills this many bytes costs on demand; null if the location has no price. */
  public @Nullable BigDecimal onDemand(String location, long bytes) {
    return unitsPer(TIB, location, Sku.ON_DEMAND_PER_TIB)
        .map(perByte -> money(BigInteger.valueOf(perByte).multiply(BigInteger.valueOf(bytes))))
        .orElse(null);
  }

  /** What streaming this many billable bytes costs; null if the location has no price. */
  public @Nullable BigDecimal streamed(String location, Sku sku, long bytes) {
    BigDecimal unit = BigDecimal.valueOf(sku == Sku.STREAMING_PER_200_MIB ? 200L << 20 : GIB);
    return costOf(BigDecimal.valueOf(bytes).divide(unit), location, sku);
  }

  /** A month of storing these bytes under one model; null if a count or a price is missing. */
  public @Nullable BigDecimal monthly(BillingModel model, String location, StoredBytes bytes) {
    return switch (model) {
      case LOGICAL ->
          sum(
              stored(location, Sku.ACTIVE_LOGICAL_PER_GIB_MONTH, bytes.activeLogical()),
              stored(location, Sku.LONG_TERM_LOGICAL_PER_GIB_MONTH, bytes.longTermLogical()));
      case PHYSICAL ->
          sum(
              stored(location, Sku.ACTIVE_PHYSICAL_PER_GIB_MONTH, activeAndFailSafe(bytes)),
              stored(location, Sku.LONG_TERM_PHYSICAL_PER_GIB_MONTH, bytes.longTermPhysical()));
    };
  }

  /** Without fail-safe bytes this is a lower bound, which callers must say. */
  private static @Nullable Long activeAndFailSafe(StoredBytes bytes) {
    Long active = bytes.activePhysical();
    return active == null ? null : active + requireNonNullElse(bytes.failSafe(), 0L);
  }

  private @Nullable BigDecimal stored(String location, Sku sku, @Nullable Long bytes) {
    if (bytes == null) {
      return null;
    }
    if (bytes == 0) {
      return BigDecimal.ZERO;
    }
    return costOf(BigDecimal.valueOf(bytes).multiply(GIB_IN_A_BYTE), location, sku);
  }

  private static @Nullable BigDecimal sum(@Nullable BigDecimal first, @Nullable BigDecimal second) {
    return first == null || second == null ? null : first.add(second);
  }
}
