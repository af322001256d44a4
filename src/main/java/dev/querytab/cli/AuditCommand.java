package dev.querytab.cli;

import dev.querytab.config.Settings;
import dev.querytab.importer.ImportOptions;
import dev.querytab.importer.ImportReport;
import dev.querytab.importer.Importer;
import dev.querytab.ledger.InputException;
import dev.querytab.ledger.TextFile;
import dev.querytab.pages.Audit;
import dev.querytab.store.Intake;
import dev.querytab.store.ScratchStore;
import dev.querytab.usage.Books;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "audit",
    description = "Turn exports into one self-contained report, and keep nothing else.")
final class AuditCommand extends Subcommand {
  @Mixin private ImportPlace place;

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
    Invocation invocation = querytab().invocation();
    Settings settings = querytab().settings();
    Path target = invocation.directory().resolve(out).normalize();
    if (files.stream()
        .anyMatch(file -> invocation.directory().resolve(file).normalize().equals(target))) {
      throw new InputException(out + ": is one of the exports, which the report would overwrite");
    }
    ImportOptions options = place.options(invocation, files);
    try (ScratchStore scratch = new ScratchStore()) {
      List<ImportReport> reports = new ArrayList<>();
      new Importer(scratch.store(), new Intake(settings))
          .importAll(
              ImportPlace.given(invocation, files),
              options,
              reports::add,
              (name, why) -> {
                throw why;
              });
      Audit audit =
          Books.onDemand(scratch.store(), settings).read(reading -> Audit.of(reading, reports));
      TextFile.write(target, audit.html());
      invocation.say("Wrote " + out + ": " + audit.headline());
      return 0;
    }
  }
}
