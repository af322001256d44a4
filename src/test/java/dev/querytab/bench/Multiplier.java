package dev.querytab.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.model.input.BundledFiles;
import dev.querytab.store.ChangedHours;
import dev.querytab.store.Store;
import dev.querytab.store.texts.TextStaging;
import dev.querytab.store.texts.TextWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import org.jdbi.v3.core.Handle;

/** Fills a store with ten copies of a smaller one's jobs, where an export would be too large. */
final class Multiplier {
  static final int COPIES = 10;

  private Multiplier() {}

  static FilledStore fill(Path directory, FilledStore small) throws Exception {
    long start = System.nanoTime();
    Estate base = small.estate();
    Estate estate = Estate.endingAt(base.until(), base.jobs() * COPIES, base.tables());
    Totals totals =
        Collections.nCopies(COPIES, small.totals()).stream().reduce(Totals::plus).orElseThrow();
    FilledStore filled = new FilledStore(directory, estate, totals);
    Launcher querytab = filled.launcher();
    Files.createDirectories(querytab.data());
    Files.copy(FilledStore.file(small.launcher()), FilledStore.file(querytab));
    try (Store store = Store.open(querytab.data())) {
      store.writeFacts(Multiplier::multiply);
    }
    EstateBills.write(querytab.data(), estate);
    System.out.printf(
        "Made %d of each of %,d jobs by SQL in %.0f s. Each copy has its own job ids and per-run label values, and its"
            + " one-off queries have their own fingerprints, texts (in the same words) and tables%n",
        COPIES, base.jobs(), Launcher.secondsSince(start));
    filled.importSizes(base.tables() * COPIES, table -> size(base, table));
    return filled;
  }

  private static ChangedHours multiply(Handle handle) {
    handle.execute(BundledFiles.text("bench/multiply.sql"));
    for (int copy = 1; copy < COPIES; copy++) {
      handle.execute("SET VARIABLE copy = " + copy);
      handle.execute(BundledFiles.text("bench/copy-texts.sql"));
    }
    // Storing no text indexes those whose segments could not be copied.
    new TextStaging(handle).close();
    new TextWriter(handle).storeStaged();
    return ChangedHours.ALL;
  }

  /** Under the names that multiply.sql gives. */
  private static ObjectNode size(Estate base, int table) {
    int copy = table / base.tables();
    ObjectNode row = EstateTables.size(table % base.tables(), base.until());
    String suffix = copy == 0 ? "" : "_k" + (char) ('a' + copy);
    return row.put("table_name", row.get("table_name").asText() + suffix);
  }
}
