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

  private final Set<String> unpricedDatasets = new HashSet<>();

  ModelledStorage(ReadSession session, YearMonth month) {
    super(session, month);
    StorageCosts costs = new StorageCosts(session);
    LocalDate newest = StoredDays.soFar(session, period).to();
    for (LocalDate day : period.days()) {
      Map<ChargeLocation, Figure> monthly = new HashMap<>();
      for (StorageCharge charge : costs.on(day)) {
        ChargeLocation place = new ChargeLocation(charge.project(), charge.location());
        if (charge.source() == StorageCharge.Source.NONE || day.isAfter(newest)) {
          addPlace(place);
          continue;
        }
        boolean estimated = charge.source() != StorageCharge.Source.USAGE;
        int unpriced = charge.monthly() == null ? 1 : 0;
        monthly.merge(place, new Figure(charge.monthly(), estimated, unpriced), Figure::plus);
        if (charge.monthly() == null) {
          unpricedDatasets.add(charge.name());
        }
      }
      monthly.forEach(
          (place, sum) -> {
            BigDecimal cost = sum.cost() == null ? null : StorageCharge.perDay(sum.cost(), month);
            add(place, day, new Figure(cost, sum.estimated(), sum.unpriced()));
          });
    }
  }

  @Override
  long unpriced() {
    return unpricedDatasets.size();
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
