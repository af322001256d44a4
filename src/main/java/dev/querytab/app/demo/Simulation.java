package dev.querytab.app.demo;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.querytab.config.Settings;
import dev.querytab.ingest.importer.Importer;
import dev.querytab.model.facts.Job;
import dev.querytab.model.facts.JobOrSum;
import dev.querytab.store.Store;
import dev.querytab.store.catalog.CatalogWriter;
import dev.querytab.store.jobs.BatchContext;
import dev.querytab.store.jobs.JobBatch;
import dev.querytab.store.jobs.JobEnricher;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Lives through the company's days, and stores what BigQuery would have reported of them. */
final class Simulation {
  private static final int DEVELOPERS = 6;

  private final Company company = Company.load();
  private final Warehouse warehouse = new Warehouse(company);
  private final Pipelines pipelines = new Pipelines(company);
  private final DbtProject dbt = new DbtProject(company, warehouse);
  private final Looker looker = new Looker(company, dbt.models);
  private final People people = new People(company.people(), dbt.models.values());
  private final OlderMonths olderMonths = new OlderMonths();
  private final CompanyReservation reservation = new CompanyReservation();
  private final Map<String, Job> lastReservedJobs = new HashMap<>();
  private final ZonedDateTime now;

  Simulation(ZonedDateTime now) {
    this.now = now;
  }

  List<SimulatedDay.Ran> day(int daysAgo) {
    SimulatedDay day = new SimulatedDay(warehouse, now, daysAgo);
    pipelines.sync(day);
    dbt.run(day, people.addresses.subList(0, DEVELOPERS));
    pipelines.run(day);
    looker.run(day, people.addresses);
    people.run(day);
    return day.ran;
  }

  /**
   * The review is called three weeks before the end, so that it records a finding which is then
   * fixed.
   */
  void fill(Store store, Settings settings, int reviewedDaysAgo, Consumer<Store> review)
      throws IOException {
    JobEnricher enricher = new JobEnricher(settings);
    Instant reviewedAt = startOf(reviewedDaysAgo);
    try (JobBatch batch = new JobBatch(store, enricher)) {
      addDays(batch, Demo.DETAILED_DAYS - 1, reviewedDaysAgo + 1);
      batch.commit(
          BatchContext.complete(Demo.LOCATION), startOf(Demo.DETAILED_DAYS - 1), reviewedAt);
    }
    CatalogWriter.write(
        store, reviewedAt, Demo.LOCATION, CompanyCatalog.of(warehouse, reviewedAt, Map.of()));
    review.accept(store);
    try (JobBatch batch = new JobBatch(store, enricher)) {
      for (int daysAgo = Demo.DAYS - 1; daysAgo >= Demo.DETAILED_DAYS; daysAgo--) {
        List<JobOrSum> sums = olderMonths.sums(daysAgo);
        sums.forEach(sum -> reservation.add(sum.job()));
        batch.addWithSums(() -> sums);
      }
      addDays(batch, reviewedDaysAgo, 0);
      batch.commit(BatchContext.complete(Demo.LOCATION), startOf(Demo.DAYS - 1), now.toInstant());
    }
    NamingFiles.importAll(
        new Importer(store, enricher, Clock.fixed(now.toInstant(), now.getZone())),
        settings.data(),
        now.toInstant(),
        ImmutableMap.of(
            "manifest.json",
            NamingFiles.manifest(company, dbt, now.toInstant()),
            "looker-history.csv",
            looker.history(),
            "scheduled-queries.json",
            NamingFiles.scheduledQueries(company)));
    reservation.facts(startOf(Demo.DAYS - 1), now.toInstant()).write(store);
    new CompanyStorage(company, warehouse, now.toInstant()).write(store);
    Map<Company.PlanFault, Job> faulty = new EnumMap<>(Company.PlanFault.class);
    for (DbtModel model : dbt.models.values()) {
      if (model.spec().stages() != null) {
        faulty.put(model.spec().stages(), requireNonNull(lastReservedJobs.get(model.id())));
      }
    }
    CatalogWriter.write(
        store,
        now.toInstant(),
        Demo.LOCATION,
        CompanyCatalog.of(warehouse, now.toInstant(), faulty));
    CompanyInvoice.write(store, settings, now.toInstant());
  }

  private void addDays(JobBatch batch, int firstDaysAgo, int lastDaysAgo) {
    for (int daysAgo = firstDaysAgo; daysAgo >= lastDaysAgo; daysAgo--) {
      List<SimulatedDay.Ran> day = day(daysAgo);
      if (daysAgo >= Demo.DETAILED_DAYS - OlderMonths.PATTERN_DAYS) {
        olderMonths.learn(daysAgo, day);
      }
      for (SimulatedDay.Ran ran : day) {
        reservation.add(ran.job());
        if (CompanyReservation.ID.equals(ran.job().reservation())) {
          lastReservedJobs.put(ran.run().work(), ran.job());
        }
      }
      batch.add(() -> Lists.transform(day, SimulatedDay.Ran::job));
    }
  }

  private Instant startOf(int daysAgo) {
    return now.toLocalDate().minusDays(daysAgo).atStartOfDay(now.getZone()).toInstant();
  }
}
