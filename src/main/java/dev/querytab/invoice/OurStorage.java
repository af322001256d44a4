package dev.querytab.invoice;

import dev.querytab.explain.StoredDays;
import dev.querytab.ledger.BillingModel;
import dev.querytab.ledger.StoredBytes;
import dev.querytab.price.Pricing;
import dev.querytab.storage.StorageCharge;
import dev.querytab.storage.StorageCosts;
import dev.querytab.usage.Reading;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Storage, which Google bills to the project that holds the dataset. */
final class OurStorage extends OurCharges {
  private static final StoredBytes FREE = new StoredBytes(10 * Pricing.GIB, 0L, 0L, 0L, 0L, 0L);

  private final Pricing pricing;
  private final Set<String> unpricedDatasets = new HashSet<>();

  OurStorage(Reading reading, YearMonth month) {
    super(month);
    this.pricing = reading.pricing().on(month.atDay(1));
    StorageCosts costs = new StorageCosts(reading);
    LocalDate newest = StoredDays.soFar(reading, period).to();
    for (LocalDate day : period.days()) {
      Map<Site, Figure> monthly = new HashMap<>();
      for (StorageCharge charge : costs.on(day)) {
        Site site = new Site(charge.project(), charge.location());
        if (charge.source() == StorageCharge.Source.NONE || day.isAfter(newest)) {
          watch(site);
          continue;
        }
        monthly.merge(
            site,
            new Figure(
                charge.monthly(),
                charge.source() != StorageCharge.Source.USAGE,
                charge.monthly() == null ? 1 : 0),
            Figure::plus);
        if (charge.monthly() == null) {
          unpricedDatasets.add(charge.name());
        }
      }
      monthly.forEach(
          (site, figure) ->
              add(
                  site,
                  day,
                  new Figure(
                      figure.cost() == null ? null : StorageCharge.perDay(figure.cost(), month),
                      figure.estimated(),
                      figure.unpriced())));
    }
  }

  @Override
  long unpriced() {
    return unpricedDatasets.size();
  }

  @Override
  boolean complete(Cell cell) {
    return figures().containsKey(cell) || cell.site().location() == null;
  }

  @Override
  BigDecimal allowance() {
    return dearest(location -> pricing.monthly(BillingModel.LOGICAL, location, FREE));
  }
}
