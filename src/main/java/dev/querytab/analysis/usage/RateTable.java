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

/**
 * The rate of each billing class, for each way of paying for slots and each price epoch. An epoch
 * is the time between two changes of the list prices.
 */
public final class RateTable {
  /** How a job in a reservation is paid for. A job that ran in several hours takes the highest. */
  public enum Share {
    /** There is no bill to share, so its slot time is priced as an estimate. */
    NONE(PricingBasis.SLOTS),
    BILLED(PricingBasis.CAPACITY),
    /** Without the commitments, all the baseline is taken to be pay as you go. */
    BILLED_WITHOUT_COMMITMENTS(PricingBasis.CAPACITY_WITHOUT_COMMITMENTS),
    /** The bill covers only some of its run. */
    PARTLY_BILLED(PricingBasis.CAPACITY_IN_PART);

    private final PricingBasis basis;

    Share(PricingBasis basis) {
      this.basis = basis;
    }

    /** Its number in charges.sql and in the derived tables. */
    @SuppressWarnings("EnumOrdinal")
    int code() {
      return ordinal();
    }

    static Share of(int code) {
      return List.of(values()).get(code);
    }
  }

  private record Key(BillingFacts facts, int epoch, Share share) {}

  private final Pricing pricing;
  private final List<LocalDate> changes;
  private final Map<Key, BillingClass> classes = new ConcurrentHashMap<>();

  RateTable(Pricing configured, List<CatalogPrice> catalog) {
    this.pricing = new Pricing(configured.prices().with(catalog), configured.terms());
    this.changes = pricing.prices().changes();
  }

  /** At the newest prices. */
  public Pricing pricing() {
    return pricing;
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
          Pricing prices =
              epoch < changes.size() ? pricing.on(changes.get(epoch).minusDays(1)) : pricing;
          UnitRate rate = prices.rate(facts);
          return BillingClass.of(
              facts,
              share == Share.NONE
                  ? rate
                  : new UnitRate(share.basis, rate.location(), rate.sku(), 0, 0),
              prices);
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
