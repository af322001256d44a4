package dev.querytab.analysis.usage;

import dev.querytab.model.time.Period;
import dev.querytab.pricing.BillingFacts;
import dev.querytab.pricing.CatalogPrice;
import dev.querytab.pricing.Pricing;
import dev.querytab.pricing.PricingBasis;
import dev.querytab.pricing.UnitRate;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The rate of each billing class, under each run of prices and each way of paying for slots. */
public final class RateTable {
  /**
   * How a job in a reservation is paid for. The order is that of the numbers in usage/charges.sql.
   */
  public enum Share {
    /** There is no bill to share, so its slot time is priced as an estimate. */
    NONE(0, PricingBasis.SLOTS),
    BILLED(1, PricingBasis.CAPACITY),
    /** Without the commitments, all the baseline is taken to be pay as you go. */
    BILLED_WITHOUT_COMMITMENTS(2, PricingBasis.CAPACITY_WITHOUT_COMMITMENTS),
    /** The bill covers only some of its run. */
    PARTLY_BILLED(3, PricingBasis.CAPACITY_IN_PART);

    private final int code;
    private final PricingBasis basis;

    Share(int code, PricingBasis basis) {
      this.code = code;
      this.basis = basis;
    }

    /** Its number in {@code usage/charges.sql}. */
    int code() {
      return code;
    }

    static Share of(int code) {
      for (Share share : values()) {
        if (share.code == code) {
          return share;
        }
      }
      throw new IllegalArgumentException("No share has the code " + code);
    }
  }

  private record Key(BillingFacts facts, int epoch, Share share) {}

  private final List<CatalogPrice> catalog;
  private final Pricing pricing;
  private final List<LocalDate> changes;
  private final Map<Key, BillingClass> classes = new ConcurrentHashMap<>();

  RateTable(Pricing configured, List<CatalogPrice> catalog) {
    this.catalog = catalog;
    this.pricing = new Pricing(configured.prices().with(catalog), configured.terms());
    this.changes = pricing.prices().changes();
  }

  /** At the newest prices. */
  public Pricing pricing() {
    return pricing;
  }

  boolean samePricesAs(RateTable other) {
    return catalog.equals(other.catalog);
  }

  /** When each epoch after the first begins. */
  public List<Instant> changes() {
    return changes.stream().map(day -> day.atStartOfDay(Period.INVOICE_ZONE).toInstant()).toList();
  }

  public BillingClass of(BillingFacts facts, Instant ended, Share share) {
    return of(
        facts, (int) changes().stream().filter(change -> !change.isAfter(ended)).count(), share);
  }

  BillingClass of(BillingFacts facts, int epoch, Share share) {
    return classes.computeIfAbsent(
        new Key(facts, share == Share.NONE ? epoch : 0, share),
        key -> {
          Pricing then =
              epoch < changes.size() ? pricing.on(changes.get(epoch).minusDays(1)) : pricing;
          UnitRate rate = then.rate(facts);
          return BillingClass.of(
              facts,
              share == Share.NONE
                  ? rate
                  : new UnitRate(share.basis, rate.location(), rate.sku(), 0, 0),
              then);
        });
  }

  BillingClass idle(String location, Share share) {
    BillingFacts facts =
        new BillingFacts(location, null, null, null, null, null, false, false, false, null, false);
    return BillingClass.of(
        facts,
        new UnitRate(
            share == Share.BILLED ? PricingBasis.IDLE : PricingBasis.IDLE_WITHOUT_COMMITMENTS,
            location,
            null,
            0,
            0),
        pricing);
  }
}
