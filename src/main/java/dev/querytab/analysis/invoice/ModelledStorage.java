package dev.querytab.analysis.invoice;

import dev.querytab.analysis.explain.StoredDays;
import dev.querytab.analysis.storagecost.StorageCharge;
import dev.querytab.analysis.storagecost.StorageCosts;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.Pricing;
import java.math.BigDecimal;
import java.time.YearMonth;
import java.util.HashMap;
import java.util.Map;

/** Storage, which Google bills to the project that holds the dataset. */
final class ModelledStorage extends ModelledCharges {
  private static final StoredBytes FREE = new StoredBytes(10 * Pricing.GIB, 0L, 0L, 0L, 0L, 0L);

  private final long unpricedDatasets;

  ModelledStorage(ReadSession session, YearMonth month) {
    super(session, month);
    StorageCosts costs = new StorageCosts(session);
    Period soFar = StoredDays.soFar(session, period);
    Map<PlaceDay, Figure> monthly = new HashMap<>();
    for (StorageCharge charge : costs.byProject(period)) {
      ChargeLocation place = new ChargeLocation(charge.project(), charge.location());
      if (charge.source() == StorageCharge.Source.NONE || !soFar.contains(charge.day())) {
        addPlace(place);
        continue;
      }
      boolean estimated = charge.source() != StorageCharge.Source.USAGE;
      long unpriced = charge.monthly() == null ? charge.datasets() : 0;
      monthly.merge(
          new PlaceDay(place, charge.day()),
          new Figure(charge.monthly(), estimated, unpriced),
          Figure::plus);
    }
    monthly.forEach(
        (key, sum) -> {
          BigDecimal cost = sum.cost() == null ? null : StorageCharge.perDay(sum.cost(), month);
          add(key.place(), key.day(), new Figure(cost, sum.estimated(), sum.unpriced()));
        });
    unpricedDatasets =
        monthly.values().stream().allMatch(sum -> sum.unpriced() == 0)
            ? 0
            : costs.byDataset(Filter.all(soFar)).stream()
                .filter(it -> it.monthly() == null && it.source() != StorageCharge.Source.NONE)
                .map(StorageCharge::name)
                .distinct()
                .count();
  }

  @Override
  long unpriced() {
    return unpricedDatasets;
  }

  @Override
  boolean isComplete(PlaceDay placeDay) {
    return figures().containsKey(placeDay) || placeDay.place().location() == null;
  }

  @Override
  BigDecimal allowance() {
    Pricing pricing = session.pricing().on(period.from());
    return highest(location -> pricing.monthly(BillingModel.LOGICAL, location, FREE));
  }
}
