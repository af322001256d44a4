package dev.querytab.analysis.invoice;

import dev.querytab.analysis.explain.StoredDays;
import dev.querytab.analysis.storagecost.StorageCharge;
import dev.querytab.analysis.storagecost.StorageCosts;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.pricing.Pricing;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Storage, which Google bills to the project that holds the dataset. */
final class ModelledStorage extends ModelledCharges {
  private static final StoredBytes FREE = new StoredBytes(10 * Pricing.GIB, 0L, 0L, 0L, 0L, 0L);

  private final Pricing pricing;
  private final Set<String> unpricedDatasets = new HashSet<>();

  ModelledStorage(ReadSession session, YearMonth month) {
    super(month);
    this.pricing = session.pricing().on(month.atDay(1));
    StorageCosts costs = new StorageCosts(session);
    LocalDate newest = StoredDays.soFar(session, period).to();
    for (LocalDate day : period.days()) {
      Map<ChargeSite, Figure> monthly = new HashMap<>();
      for (StorageCharge charge : costs.on(day)) {
        ChargeSite site = new ChargeSite(charge.project(), charge.location());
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
