package dev.querytab.app.pages;

import dev.querytab.analysis.spend.SpendNotes;
import dev.querytab.analysis.storagecost.StorageAnalysis;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.app.output.DataTable;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.format.Formats;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table: who reads it, who writes it, and how it has grown. */
public final class TablePage {
  private TablePage() {}

  public static Page of(PageRequest all, String table) {
    Usage usage = all.spend().usage();
    List<StorageAnalysis.TableDay> history = new StorageAnalysis(all.session()).history(table);
    if (history.isEmpty()
        && !usage.contains(Kind.TABLE.dimension(), table)
        && !usage.contains(Kind.WRITTEN_TABLE.dimension(), table)) {
      throw new PageNotFoundException(
          "No stored job read or wrote "
              + table
              + ", and no snapshot has it. Names are case-sensitive, and written project.dataset.table.");
    }
    PageRequest reads = all.about(Kind.TABLE, table);
    PageRequest writes = all.about(Kind.WRITTEN_TABLE, table);
    Totals read = reads.spend().total();
    Totals written = writes.spend().total();
    StorageAnalysis.TableDay latest = history.isEmpty() ? null : history.get(history.size() - 1);
    List<Page.Stat> stats =
        List.of(
            new Page.Stat(
                    "Reading it",
                    all.cost(read),
                    "its share of " + Formats.count(read.jobs(), "job"))
                .linking(reads.to("/jobs")),
            new Page.Stat("Writing it", all.cost(written), Formats.count(written.jobs(), "job"))
                .linking(writes.to("/jobs")),
            new Page.Stat(
                "Logical size",
                Formats.bytes(latest == null ? null : latest.bytes().logical()),
                latest == null ? "not in any snapshot" : "on " + Formats.day(latest.day())));
    List<Panel> panels =
        List.of(
            Breakdowns.brief(reads, "readers", "Who reads it", Kind.USER.dimension()),
            Breakdowns.brief(reads, "reading", "With which queries", Kind.FINGERPRINT.dimension()),
            Breakdowns.brief(writes, "writers", "Who writes it", Kind.USER.dimension()),
            Breakdowns.brief(
                writes, "writing", "With which statements", Kind.FINGERPRINT.dimension()),
            Charts.spend(reads, Kind.USER.dimension()),
            sizes(all, history));
    List<String> notes =
        new ArrayList<>(
            List.of(
                SpendNotes.SHARED_BY_TABLE
                    + " Cache hits name no tables, so they are not among the reads. A job that both reads and writes it is in both figures."));
    notes.addAll(SpendNotes.of(reads.spend()));
    return new Page(
        "Table",
        "Reading "
            + table
            + " cost "
            + all.cost(read)
            + ", and writing it "
            + all.cost(written)
            + ".",
        stats,
        Stream.concat(SavingsPage.brief(reads), panels.stream()).toList(),
        notes,
        true);
  }

  private static Panel sizes(PageRequest request, List<StorageAnalysis.TableDay> history) {
    Panel panel = new Panel("size", "Size in each snapshot");
    if (history.isEmpty()) {
      return panel.withIntro("No snapshot of table sizes has this table.");
    }
    Map<LocalDate, StoredBytes> byDay =
        history.stream()
            .collect(
                Collectors.toMap(
                    StorageAnalysis.TableDay::day,
                    StorageAnalysis.TableDay::bytes,
                    (first, second) -> second));
    List<Charts.Point> points =
        history
            .get(0)
            .day()
            .datesUntil(history.get(history.size() - 1).day().plusDays(1))
            .map(
                day -> {
                  StoredBytes bytes = byDay.get(day);
                  return bytes == null
                      ? Charts.point(day, Coverage.Extent.MISSING, null, null)
                      : Charts.point(
                          day,
                          Coverage.Extent.COMPLETE,
                          size(bytes.logical()),
                          size(bytes.physical()));
                })
            .toList();
    return Charts.draw(
        request,
        panel,
        "line",
        DataTable.Display.BYTES,
        List.of("Logical", "Physical, with time travel"),
        false,
        points);
  }

  private static @Nullable Double size(@Nullable Long bytes) {
    return bytes == null ? null : bytes.doubleValue();
  }
}
