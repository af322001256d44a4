package dev.querytab.app.demo;

import com.google.common.collect.Lists;
import dev.querytab.config.Settings;
import dev.querytab.model.input.BundledFiles;
import dev.querytab.model.input.InputException;
import dev.querytab.model.time.Period;
import dev.querytab.store.DemoMarker;
import dev.querytab.store.Store;
import dev.querytab.store.StoreException;
import dev.querytab.store.catalog.CatalogWriter;
import dev.querytab.store.jobs.BatchContext;
import dev.querytab.store.jobs.JobBatch;
import dev.querytab.store.jobs.JobEnricher;
import dev.querytab.store.sizes.StorageWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Makes the demo's store, which lies beside the user's and never mixes with it. */
public final class Demo {
  public static final int DAYS = 120;

  static final String LOCATION = "us";
  static final long SEED = 20_240_229;

  private static final int REVIEWED_DAYS_AGO = 22;
  private static final int JOBS_PER_CHUNK = 500;

  private Demo() {}

  public static Path directory(Settings settings) {
    return settings.data().resolve("demo");
  }

  /** The user's prices and zone, with nothing to collect. */
  public static Settings settings(Settings own) {
    return own.appliedTo(
        Settings.parse(
            directory(own), "the demo's config", BundledFiles.text("demo/config.yaml"), Map.of()));
  }

  /**
   * Replaces any earlier demo, so that its history always ends now. The review is called three
   * weeks before the end, so that it records a finding which the shop then fixes.
   */
  public static Store create(Settings settings, Instant now, Consumer<Store> review) {
    Store store = emptyStore(settings.data());
    try {
      store.writeRecords(DemoMarker::mark);
      fill(store, settings, now, review);
      Files.writeString(
          settings.data().resolve("config.yaml"), BundledFiles.text("demo/config.yaml"));
      return store;
    } catch (IOException | RuntimeException e) {
      store.close();
      throw new StoreException(
          "Cannot make the demo in " + settings.data() + ": " + e.getMessage(), e);
    }
  }

  public static void refuseIfDemo(Store store, Path directory) {
    if (store.read(DemoMarker::isOn)) {
      throw new InputException(
          directory
              + " holds the demo, which is thrown away each time it is made. Keep your own data in another directory.");
    }
  }

  private static Store emptyStore(Path directory) {
    boolean isDemo = !Files.exists(directory.resolve("config.yaml"));
    if (Store.existsIn(directory)) {
      try (Store existing = Store.open(directory)) {
        isDemo = existing.read(DemoMarker::isOn);
      }
    }
    if (!isDemo) {
      throw new InputException(
          directory
              + " holds data that is not the demo's, and is left alone. Choose another --data directory.");
    }
    return Store.recreate(directory);
  }

  private static void fill(Store store, Settings settings, Instant now, Consumer<Store> review) {
    Period period =
        Period.endingOn(LocalDate.ofInstant(now, settings.zone()), DAYS, settings.zone());
    Shop shop = Shop.load();
    JobSimulator simulator = new JobSimulator(shop, period, now);
    JobEnricher enricher = new JobEnricher(settings);
    Period early =
        new Period(period.from(), period.to().minusDays(REVIEWED_DAYS_AGO), period.zone());
    write(store, enricher, simulator, early, early.end());
    CatalogWriter.write(store, early.end(), LOCATION, ShopCatalog.of(shop, early.end(), Map.of()));
    review.accept(store);
    Period late = new Period(early.to().plusDays(1), period.to(), period.zone());
    write(store, enricher, simulator, late, now);
    ShopReservation.of(simulator.reservedJobs, period.start(), now).write(store);
    List<StorageWriter.Snapshot> history = ShopStorage.history(shop, now);
    StorageWriter.write(store, history);
    CatalogWriter.write(store, now, LOCATION, ShopCatalog.of(shop, now, simulator.faultyJobs));
    ShopInvoice.write(store, settings, history, now);
  }

  private static void write(
      Store store, JobEnricher enricher, JobSimulator simulator, Period days, Instant until) {
    try (JobBatch batch = new JobBatch(store, enricher)) {
      for (LocalDate day : days.days()) {
        Lists.partition(simulator.jobs(day), JOBS_PER_CHUNK)
            .forEach(chunk -> batch.add(() -> chunk));
      }
      batch.commit(BatchContext.complete(LOCATION), days.start(), until);
    }
  }
}
