package dev.querytab.price;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.ledger.BillingModel;
import dev.querytab.ledger.Edition;
import dev.querytab.ledger.Job;
import dev.querytab.ledger.StoredBytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns jobs and stored bytes into money.
 *
 * <p>Compute is counted in units so small that a byte and a slot millisecond each cost a whole
 * number of them. The store can then add up any number of jobs with no rounding at all.
 */
public record Pricing(PriceList prices, Terms terms) {
  public static final long TIB = 1L << 40;
  public static final long GIB = 1L << 30;

  /** The most decimal places that a price may have. */
  public static final int PRICE_SCALE = 8;

  private static final long MS_PER_HOUR = 3_600_000;

  /**
   * The least common multiple of bytes in a TiB and milliseconds in an hour, at the price scale.
   */
  private static final BigDecimal UNITS_PER_USD =
      BigDecimal.valueOf(TIB * (MS_PER_HOUR / 128)).movePointRight(PRICE_SCALE);

  private static final MathContext DIGITS = new MathContext(50);
  private static final int MODEL_TRAINING_FACTOR = 50;
  private static final Set<String> FREE_JOB_TYPES = Set.of("LOAD", "EXTRACT", "COPY");

  public static Pricing list() {
    return new Pricing(PriceList.bundled(), Terms.LIST);
  }

  public BigDecimal money(BigInteger units) {
    return terms.apply(new BigDecimal(units).divide(UNITS_PER_USD, DIGITS));
  }

  /** The first rule that matches decides; docs/cost-model.md has the same list in words. */
  public Rate rate(BillingFacts job) {
    boolean script = "SCRIPT".equals(job.statementType());
    if ("default-pipeline".equals(job.reservation())) {
      return unmetered(Basis.FREE_POOL, job);
    }
    if (job.reservation() != null || (script && job.edition() != null)) {
      return bySlots(job);
    }
    if (job.jobType() != null && FREE_JOB_TYPES.contains(job.jobType())) {
      return unmetered(Basis.FREE_TYPE, job);
    }
    // A failed script still pays for the statements that ran before the failure.
    if (script && Boolean.TRUE.equals(job.anyBytes())) {
      return byBytes(Basis.WHOLE_SCRIPT, job, 1);
    }
    if (job.errorReason() != null && !job.errorReason().equals("stopped")) {
      return unmetered(Basis.FAILED, job);
    }
    if (Boolean.TRUE.equals(job.cacheHit())) {
      return unmetered(Basis.CACHE_HIT, job);
    }
    if (job.anyBytes() == null) {
      return unmetered(
          Job.BACKGROUND.equals(job.jobType()) ? Basis.NOTHING_USED : Basis.HIDDEN_BYTES, job);
    }
    if (!job.anyBytes()) {
      return unmetered(Basis.NOTHING_USED, job);
    }
    return "CREATE_MODEL".equals(job.statementType())
        ? byBytes(Basis.MODEL_TRAINING, job, MODEL_TRAINING_FACTOR)
        : byBytes(Basis.BYTES, job, 1);
  }

  private Rate bySlots(BillingFacts job) {
    if (Boolean.FALSE.equals(job.anySlots())) {
      return unmetered(Basis.NOTHING_USED, job);
    }
    if (job.anySlots() == null) {
      // Google leaves slot time out for jobs that never ran: cache hits, plain DDL, syntax errors.
      boolean neverRan =
          Boolean.TRUE.equals(job.cacheHit())
              || Boolean.FALSE.equals(job.anyBytes())
              || (job.anyBytes() == null && "invalidQuery".equals(job.errorReason()));
      return unmetered(neverRan ? Basis.NOTHING_USED : Basis.HIDDEN_SLOTS, job);
    }
    Optional<Edition> edition = Optional.ofNullable(job.edition()).flatMap(Edition::find);
    Basis basis = edition.isPresent() ? Basis.SLOTS : Basis.SLOTS_ASSUMED_EDITION;
    Sku sku = Sku.slotHour(edition.orElse(terms.assumedEdition()));
    return unitsPer(MS_PER_HOUR, job.location(), sku)
        .map(perSlotMs -> new Rate(basis, job.location(), sku, BigInteger.ZERO, perSlotMs))
        .orElseGet(() -> noPrice(job, sku));
  }

  private Rate byBytes(Basis basis, BillingFacts job, int factor) {
    Sku sku = Sku.ON_DEMAND_PER_TIB;
    return unitsPer(TIB, job.location(), sku)
        .map(
            perByte ->
                new Rate(
                    basis,
                    job.location(),
                    sku,
                    perByte.multiply(BigInteger.valueOf(factor)),
                    BigInteger.ZERO))
        .orElseGet(() -> noPrice(job, sku));
  }

  private Optional<BigInteger> unitsPer(long quantity, String location, Sku sku) {
    return prices
        .find(location, sku)
        .map(
            price ->
                price
                    .usd()
                    .multiply(UNITS_PER_USD)
                    .divide(BigDecimal.valueOf(quantity))
                    .toBigIntegerExact());
  }

  private static Rate unmetered(Basis basis, BillingFacts job) {
    return new Rate(basis, job.location(), null, BigInteger.ZERO, BigInteger.ZERO);
  }

  private static Rate noPrice(BillingFacts job, Sku sku) {
    return new Rate(Basis.NO_PRICE, job.location(), sku, BigInteger.ZERO, BigInteger.ZERO);
  }

  /** What a query that bills this many bytes costs on demand; null if the location has no price. */
  public @Nullable BigDecimal onDemand(String location, long bytes) {
    return unitsPer(TIB, location, Sku.ON_DEMAND_PER_TIB)
        .map(perByte -> money(perByte.multiply(BigInteger.valueOf(bytes))))
        .orElse(null);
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
    BigDecimal gib = BigDecimal.valueOf(bytes).divide(BigDecimal.valueOf(GIB));
    return prices
        .find(location, sku)
        .map(price -> terms.apply(price.usd().multiply(gib)))
        .orElse(null);
  }

  private static @Nullable BigDecimal sum(@Nullable BigDecimal first, @Nullable BigDecimal second) {
    return first == null || second == null ? null : first.add(second);
  }
}
