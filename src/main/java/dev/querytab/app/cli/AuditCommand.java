package dev.querytab.app.cli;

import dev.querytab.analysis.usage.CostData;
import dev.querytab.app.pages.AuditReport;
import dev.querytab.config.Settings;
import dev.querytab.ingest.importer.ImportOptions;
import dev.querytab.ingest.importer.ImportReport;
import dev.querytab.ingest.importer.Importer;
import dev.querytab.model.input.InputException;
import dev.querytab.model.input.TextFile;
import dev.querytab.savings.tracking.SavingsReviewer;
import dev.querytab.store.ScratchStore;
import dev.querytab.store.jobs.JobEnricher;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Imports exports into a temporary store, and writes one HTML report on them. */
@Command(
    name = "audit",
    description = "Turn exports into one self-contained report, and keep nothing else.")
final class AuditCommand extends Subcommand {
  @Mixin private ImportSourceOptions source;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      required = true,
      description = "The HTML file to write.")
  private Path out = Path.of("");

  @Parameters(paramLabel = "EXPORT", arity = "1..*")
  private List<Path> files;

  @Override
  public Integer call() {
    Invocation invocation = invocation();
    Settings settings = settings();
    Path target = invocation.resolve(out).normalize();
    if (files.stream().anyMatch(file -> invocation.resolve(file).normalize().equals(target))) {
      throw new InputException(out + ": is one of the exports, which the report would overwrite");
    }
    ImportOptions options = source.options(invocation, files);
    try (ScratchStore scratch = new ScratchStore()) {
      List<ImportReport> reports = new ArrayList<>();
      new Importer(
              scratch.store(),
              new JobEnricher(settings),
              invocation.clock(),
              new ImportProgressDisplay(invocation))
          .importAll(
              ImportSourceOptions.inputFiles(invocation, files),
              options,
              reports::add,
              (name, refusal) -> {
                throw refusal;
              });
      CostData costData = CostData.of(scratch.store(), settings, invocation.clock());
      new SavingsReviewer(costData).review();
      AuditReport audit = costData.read(session -> AuditReport.of(session, reports));
      TextFile.write(target, audit.html());
      invocation.say("Wrote " + out + ": " + audit.headline());
      return OK;
    }
  }
}
